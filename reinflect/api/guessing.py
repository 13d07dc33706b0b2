"""Guesses at words that the dictionary lacks: a form's lemma and tags, and a lemma's part of speech."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from reinflect.api.batch import Batch, Query
from reinflect.api.inflection import Inflector
from reinflect.api.slots import Bundle, Selection
from reinflect.api.statistics import Rules, Shapes
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH
from reinflect.dictionary.building import REPEAT_SHARE
from reinflect.dictionary.words import part_of
from reinflect.grammar.words import Reading

_PROPOSALS = 40  # the most readings of one form that are generated back
_WORDS = 20  # the most lemmas that these are of
_FIRST_ROUND = 4  # of those, the likeliest are tried before the rest
_WINDOW = 4.0  # a reading whose log prior is further than this below the best score so far is not tried
_PREFIXED_SHARE = 0.3  # of the best exact reading
_TIE = 0.02  # the log score that one place in the table outweighs when a lemma's slots are put in order
_LETTER_COST = 4.0  # a letter's negative log probability, where no letters were counted

Found = dict[tuple[str, str], Reading]
"""A form's readings by lemma and slot. Their weights are log scores."""


class Trial(NamedTuple):
    """A proposed reading, with the log of its probability before the system is asked."""

    prior: float
    form: str
    lemma: str
    slot: str
    hint: str = ""


class Guesser:
    """Proposes readings by edit rules, keeps those that give the form back, and ranks them by Bayes' rule."""

    def __init__(self, inflector: Inflector) -> None:
        self._inflector = inflector
        statistics = inflector.contents.statistics(inflector.code)
        self._rules = Rules(statistics)
        self._shapes = {part: Shapes(grams) for part, grams in statistics.letters.items()}
        self._places = {slot: place for place, slot in enumerate(inflector.profile.slots)}

    def part(self, lemma: str, parts: Sequence[str]) -> str:
        """The likeliest of `parts` for a lemma."""
        counted = [part for part in parts if part in self._shapes]
        if not counted:
            raise ReinflectError(f"The model cannot tell the part of speech of {lemma!r}; give {' or '.join(parts)}.")
        return max(counted, key=lambda part: math.log(self._shapes[part].lemmas) + self._log_prior(lemma, part))

    def guess(self, forms: Sequence[str], wanted: Selection) -> list[list[Reading]]:
        """A form typed without the particle of its slot is tried with that too."""
        particles = list(dict.fromkeys(self._inflector.profile.slot_particles.values()))
        waiting = {form: self._propose(form, particles, wanted) for form in forms}
        found: dict[str, Found] = defaultdict(dict)

        def worth_trying(trials: Iterable[Trial], form: str) -> list[Trial]:
            best = max((reading.weight for reading in found[form].values()), default=-math.inf)
            return [trial for trial in trials if trial.prior > best - _WINDOW]

        failed: dict[str, list[Trial]] = defaultdict(list)
        for stretch in (slice(_FIRST_ROUND), slice(_FIRST_ROUND, _PROPOSALS)):
            self._try({form: worth_trying(own[stretch], form) for form, own in waiting.items()}, found, failed)
        hinted = {form: worth_trying(self._with_hints(own), form) for form, own in failed.items()}
        self._try(hinted, found, defaultdict(list))
        return [self._ranked(found[form], [found[particle + form] for particle in particles]) for form in forms]

    def _log_prior(self, lemma: str, part: str) -> float:
        """Of the lemma among its part of speech. One in the dictionary is a real word, however odd its letters."""
        shapes, dictionary = self._shapes.get(part), self._inflector.dictionary
        by_letters = shapes.log_probability(lemma) if shapes else -_LETTER_COST * len(lemma)
        for pattern in dictionary.patterns(lemma):
            if pattern.pos == part:
                return max(by_letters, -math.log(len(dictionary)))
        return by_letters

    def _propose(self, form: str, particles: Iterable[str], wanted: Selection) -> list[Trial]:
        """The likeliest readings before the system is asked, the best first."""
        words = []
        for particle in ("", *particles):
            for lemma, change in self._rules.propose(particle + form, len(particle)):
                if wanted.part in ("", change.part) and self._could_be_a_lemma(lemma, change.part):
                    prior = self._log_prior(lemma, change.part)
                    words.append((prior + change.slots[0][0], prior, lemma, particle + form, change.slots))
        words.sort(reverse=True)
        trials: dict[tuple[str, str, str], float] = {}
        for _, prior, lemma, text, slots in words[:_WORDS]:
            for weight, slot in slots:
                if wanted(slot):
                    trials.setdefault((text, lemma, slot), prior + weight)
        best = sorted(trials, key=trials.__getitem__, reverse=True)[:_PROPOSALS]
        return [Trial(trials[key], *key) for key in best]

    def _could_be_a_lemma(self, lemma: str, part: str) -> bool:
        if len(lemma) > MAX_LENGTH or lemma != lemma.strip() or (" " in lemma and self._inflector.profile.closed):
            return False
        return self._inflector.doubts.has_an_ending_of(lemma, part)

    def _with_hints(self, failed: Iterable[Trial]) -> list[Trial]:
        """A word may inflect so only with its gender, or whatever the hints are."""
        trials = []
        for trial in failed:
            hints = self._inflector.profile.hints.get(part_of(trial.slot), ())
            trials += [trial._replace(prior=trial.prior - math.log(len(hints)), hint=hint) for hint in hints]
        return trials

    def _try(self, trials: Mapping[str, list[Trial]], found: dict[str, Found], failed: dict[str, list[Trial]]) -> None:
        """Add the readings that give their form back to `found`, and the others to `failed`."""
        flat = [(form, trial) for form, own in trials.items() for trial in own]
        queries = [Query(trial.lemma, Bundle(trial.slot, trial.hint)) for _, trial in flat]
        cells = Batch(self._inflector, doubting=False).single_words(queries)
        key = self._inflector.spelling.key
        for (form, trial), cell in zip(flat, cells, strict=True):
            generated = cell.forms[:1] if cell.source == "network" else cell.forms
            if trial.form not in generated and trial.form not in map(key, generated):
                failed[form].append(trial)
                continue
            lemma, bundle = trial.lemma, Bundle(trial.slot, trial.hint)
            reading = Reading(lemma, bundle.tags, trial.prior + math.log(cell.confidence + 1e-30), cell.source)
            rival = found[trial.form].get((lemma, bundle.slot))
            if not rival or reading.weight > rival.weight:
                found[trial.form][lemma, bundle.slot] = reading

    def _ranked(self, exact: Found, prefixed: Iterable[Found]) -> list[Reading]:
        """Log scores as weights. A reading that needs its slot's particle counts only for a likely new lemma."""
        readings = self._spread(exact)
        words = {(lemma, part_of(slot)) for lemma, slot in exact}
        floor = max((reading.weight for reading in readings), default=-math.inf) + math.log(_PREFIXED_SHARE)
        for found in prefixed:
            new = (own for own in self._spread(found) if (own.lemma, part_of(own.tags)) not in words)
            readings += [reading for reading in new if reading.weight > floor]
        best = max((reading.weight for reading in readings), default=0)
        return [reading._replace(weight=math.exp(reading.weight - best)) for reading in readings]

    def _spread(self, found: Found) -> list[Reading]:
        """Discount each lemma's further slots. Among slots that score alike, the table's first keeps its score."""
        repeats: Counter[tuple[str, str]] = Counter()
        spread = []
        for lemma, slot in sorted(found, key=lambda key: _TIE * self._places.get(key[1], 0) - found[key].weight):
            reading, word = found[lemma, slot], (lemma, part_of(slot))
            spread.append(reading._replace(weight=reading.weight + repeats[word] * math.log(REPEAT_SHARE)))
            repeats[word] += 1
        return spread
