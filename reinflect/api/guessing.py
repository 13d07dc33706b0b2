"""Guesses at words that the dictionary lacks: a form's lemma and tags, and a lemma's part of speech."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from reinflect.api.batch import Batch, Query
from reinflect.api.inflection import Inflector
from reinflect.api.slots import Bundle, Selection
from reinflect.api.statistics import Rules, Shapes
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH
from reinflect.dictionary.building import REPEAT_SHARE
from reinflect.dictionary.words import part_of
from reinflect.grammar.words import Reading, Source
from reinflect.system import PairScorer

_PROPOSALS = 40  # the most readings of one form that are generated back
_WORDS = 20  # the most lemmas that these are of
_FIRST_ROUND = 4  # lemmas that are tried, in one slot each, before the rest
_WINDOW = 3.0  # a reading whose log prior is further than this below the best score so far is not tried
_ENOUGH, _WIDE_WINDOW = 3, 5.0  # while there are fewer readings than this, the window is wider
_MOST, _UNLIKELY, _HOPELESS = 0.5, 0.25, 0.002  # probabilities of a form; below the last, no gender would bring it out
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
    rank: int  # among the slots proposed for its lemma
    hint: str = ""

    @property
    def query(self) -> Query:
        return Query(self.lemma, Bundle(self.slot, self.hint))


class Verdict(NamedTuple):
    """Whether the model makes a trial's form from its lemma."""

    right: bool
    chance: float  # the form's probability, or 1 where that is not known
    source: Source


class Failure(NamedTuple):
    trial: Trial
    chance: float


class Guesser:
    """Proposes readings by edit rules, keeps those that give the form back, and ranks them by Bayes' rule."""

    def __init__(self, inflector: Inflector) -> None:
        self._inflector = inflector
        statistics = inflector.contents.statistics(inflector.code)
        self._rules = Rules(statistics, with_rare=inflector.contents.source == "exception")  # it lists few forms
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
        failed: dict[str, list[Failure]] = defaultdict(list)
        first = {form: [trial for trial in own if not trial.rank][:_FIRST_ROUND] for form, own in waiting.items()}
        self._try(first, found, failed)
        others = {form: [trial for trial in own if trial not in first[form]] for form, own in waiting.items()}
        self._try({form: _worth_trying(own, found[form], failed[form]) for form, own in others.items()}, found, failed)
        hinted = {form: _worth_trying(self._with_hints(own), found[form], own) for form, own in failed.items()}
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
        ranks: dict[tuple[str, str], Iterator[int]] = defaultdict(count)
        return [
            Trial(trials[text, lemma, slot], text, lemma, slot, next(ranks[lemma, part_of(slot)]))
            for text, lemma, slot in best
        ]

    def _could_be_a_lemma(self, lemma: str, part: str) -> bool:
        if len(lemma) > MAX_LENGTH or lemma != lemma.strip() or (" " in lemma and self._inflector.profile.closed):
            return False
        return self._inflector.doubts.has_an_ending_of(lemma, part)

    def _with_hints(self, failed: Iterable[Failure]) -> list[Trial]:
        """A word may inflect so only with its gender, or whatever the hints are."""
        trials = []
        for trial, chance in failed:
            hints = self._inflector.profile.hints.get(part_of(trial.slot), ()) if chance > _HOPELESS else ()
            trials += [trial._replace(prior=trial.prior - math.log(len(hints)), hint=hint) for hint in hints]
        return trials

    def _try(
        self, trials: Mapping[str, list[Trial]], found: dict[str, Found], failed: dict[str, list[Failure]]
    ) -> None:
        """Add the readings that give their form back to `found`, and the others to `failed`."""
        flat = [(form, trial) for form, own in trials.items() for trial in own]
        for (form, trial), (right, chance, source) in zip(flat, self._verdicts([own for _, own in flat]), strict=True):
            if not right:
                failed[form].append(Failure(trial, chance))
                continue
            reading = Reading(trial.lemma, trial.query.bundle.tags, trial.prior + math.log(chance + 1e-30), source)
            rival = found[trial.form].get((trial.lemma, trial.slot))
            if not rival or reading.weight > rival.weight:
                found[trial.form][trial.lemma, trial.slot] = reading

    def _verdicts(self, trials: Sequence[Trial]) -> list[Verdict]:
        """A ready model's one network writes any form that has most of its probability, and none that has little.
        Scoring a form takes under half the time of searching for one, so only the forms between are searched for.
        """
        batch, verdicts = Batch(self._inflector, doubting=False), {}
        queries = {trial: trial.query for trial in trials} if self._inflector.profile.closed else {}
        unknown = {trial: query for trial, query in queries.items() if not batch.knows(query)}
        if unknown and isinstance(system := self._inflector.system, PairScorer):
            rows, _ = batch.system_rows(list(unknown.values()), [trial.form for trial in unknown])
            distinct = list(dict.fromkeys(rows))
            chances = dict(zip(distinct, map(math.exp, system.score(distinct)), strict=True))
            for trial, row in zip(unknown, rows, strict=True):
                if not _UNLIKELY < chances[row] <= _MOST:
                    verdicts[trial] = Verdict(chances[row] > _MOST, chances[row], "network")
        searched = [trial for trial in trials if trial not in verdicts]
        for trial, cell in zip(searched, batch.single_words([trial.query for trial in searched]), strict=True):
            generated = cell.forms[:1] if cell.source == "network" else cell.forms
            right = trial.form in map(self._inflector.spelling.key, generated)
            verdicts[trial] = Verdict(right, cell.confidence if right else 1.0, cell.source)
        return [verdicts[trial] for trial in trials]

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


def _worth_trying(trials: Sequence[Trial], found: Found, failed: Iterable[Failure]) -> list[Trial]:
    """Every slot of the best lemma so far, and the readings that could still come near it."""
    best = max(found.values(), key=lambda reading: reading.weight, default=None)
    if not best:
        return list(trials)
    leader = best.lemma, part_of(best.tags)
    doubted = {(trial.lemma, part_of(trial.slot)) for trial, _ in failed}

    def hope(trial: Trial) -> float:
        word = trial.lemma, part_of(trial.slot)
        if word == leader:
            return trial.prior
        return trial.prior + (trial.rank + 1 if word in doubted else trial.rank) * math.log(REPEAT_SHARE)

    window = _WINDOW if len(found) >= _ENOUGH else _WIDE_WINDOW
    return [trial for trial in trials if hope(trial) > best.weight - window]
