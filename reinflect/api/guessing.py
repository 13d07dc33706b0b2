"""Guesses at words that the dictionary lacks: a form's lemma and tags, and a lemma's part of speech."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count

from reinflect.api.batch import Batch, Query
from reinflect.api.inflection import Inflector
from reinflect.api.slots import Bundle, Selection
from reinflect.api.statistics import Rules, Shapes
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.dictionary.building import REPEAT_SHARE
from reinflect.dictionary.words import part_of
from reinflect.grammar.words import Reading, Source
from reinflect.system import PairScorer

_PROPOSALS = 40  # the most readings of one form that are generated back
_WORDS = 20  # the most lemmas that these are of
_FIRST_ROUND, _FIRST_ROUNDS = 4, 2  # lemmas that are tried at a time, in one slot each, until one gives the form
_RIVALS = 4  # the most readings of other lemmas that are tried after those
_WINDOW = 2.0  # a reading whose log prior is further than this below the best score so far is not tried
_ENOUGH, _WIDE_WINDOW = 3, 4.0  # while there are fewer readings than this, the window is wider
_MOST, _UNLIKELY, _HOPELESS = 0.5, 0.25, 0.002  # probabilities of a form; below the last, no gender would bring it out
_PREFIXED_SHARE = 0.3  # of the best exact reading
_TIE = 0.02  # the log score that one place in the table outweighs when a lemma's slots are put in order
_LETTER_COST = 4.0  # a letter's negative log probability, where no letters were counted

Found = dict[tuple[str, str], Reading]
"""A form's readings by lemma and slot. Their weights are log scores."""


Trial = tuple[float, str, str, str, int, str]
"""A proposed reading: its log probability before the system is asked, form, lemma, slot, rank among its lemma's slots,
and hint. A word has dozens, and the garbage collector passes over plain tuples only."""

_RANK = 4

Verdict = tuple[bool, float, Source]
"""Whether the model makes a trial's form from its lemma, that form's probability or else 1, and the source."""

Failures = list[tuple[Trial, float]]
"""Trials that did not give their form back, with its probability."""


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
        failed: dict[str, Failures] = defaultdict(list)
        for _ in range(_FIRST_ROUNDS):
            first = {form: _first_round(own) for form, own in waiting.items() if not found[form]}
            self._try(first, found, failed)
            waiting |= {form: [trial for trial in waiting[form] if trial not in own] for form, own in first.items()}
        self._try({form: _worth_trying(own, found[form], failed[form]) for form, own in waiting.items()}, found, failed)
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
            (trials[text, lemma, slot], text, lemma, slot, next(ranks[lemma, part_of(slot)]), "")
            for text, lemma, slot in best
        ]

    def _could_be_a_lemma(self, lemma: str, part: str) -> bool:
        if len(lemma) > MAX_LENGTH or lemma != lemma.strip() or (" " in lemma and self._inflector.profile.closed):
            return False
        return self._inflector.doubts.has_an_ending_of(lemma, part)

    def _with_hints(self, failed: Failures) -> list[Trial]:
        """A word may inflect so only with its gender, or whatever the hints are."""
        trials = []
        for (prior, form, lemma, slot, rank, _), chance in failed:
            hints = self._inflector.profile.hints.get(part_of(slot), ()) if chance > _HOPELESS else ()
            trials += [(prior - math.log(len(hints)), form, lemma, slot, rank, hint) for hint in hints]
        return trials

    def _try(self, trials: Mapping[str, list[Trial]], found: dict[str, Found], failed: dict[str, Failures]) -> None:
        """Add the readings that give their form back to `found`, and the others to `failed`."""
        verdicts = self._verdicts([trial for own in trials.values() for trial in own])
        for typed, own in trials.items():
            for trial in own:
                prior, form, lemma, slot, _, hint = trial
                right, chance, source = verdicts[trial]
                if not right:
                    failed[typed].append((trial, chance))
                    continue
                score, rival = prior + math.log(chance + 1e-30), found[form].get((lemma, slot))
                if not rival or score > rival.weight:
                    found[form][lemma, slot] = Reading(lemma, _tags(slot, hint), score, source)

    def _verdicts(self, trials: Sequence[Trial]) -> dict[Trial, Verdict]:
        """A ready model's one network writes any form that has most of its probability, and none that has little.
        Scoring a form takes under half the time of searching for one, so only the forms between are searched for.
        """
        batch = Batch(self._inflector, doubting=False)
        verdicts: dict[Trial, Verdict] = {
            trial: (chance > _MOST, chance, "network")
            for trial, chance in self._chances(trials, batch)
            if not _UNLIKELY < chance <= _MOST
        }
        searched = [trial for trial in trials if trial not in verdicts]
        queries = [Query(lemma, Bundle(slot, hint)) for _, _, lemma, slot, _, hint in searched]
        for trial, cell in zip(searched, batch.single_words(queries), strict=True):
            generated = cell.forms[:1] if cell.source == "network" else cell.forms
            _, form, *_ = trial
            right = form in map(self._inflector.spelling.key, generated)
            verdicts[trial] = right, cell.confidence if right else 1.0, cell.source
        return verdicts

    def _chances(self, trials: Sequence[Trial], batch: Batch) -> list[tuple[Trial, float]]:
        """The probability that a ready model's network gives the form of each trial of an unknown lemma."""
        inflector = self._inflector
        if not (trials and inflector.profile.closed and isinstance(inflector.system, PairScorer)):
            return []

        @cache
        def is_known(lemma: str, part: str) -> bool:
            is_listed = inflector.dictionary.patterns(lemma) or inflector.dictionary.links(lemma)
            return bool(is_listed or lemma in inflector.overrides) and batch.knows(Query(lemma, Bundle(part)))

        numbers: dict[tuple[str, str, str], int] = {}  # slots that are built on one base share their row
        unknown = []
        for trial in trials:
            _, form, lemma, slot, _, hint = trial
            if not is_known(lemma, part_of(slot)):
                prefix, base = inflector.profile.base(slot)
                row = lemma, form.removeprefix(prefix), _tags(base, hint)
                unknown.append((trial, numbers.setdefault(row, len(numbers))))
        scores = inflector.system.score(list(map(Row._make, numbers))) if numbers else []
        return [(trial, math.exp(scores[number])) for trial, number in unknown]

    def _ranked(self, exact: Found, prefixed: Iterable[Found]) -> list[Reading]:
        """Log scores as weights. A reading that needs its slot's particle counts only for a likely new lemma."""
        readings = self._spread(exact)
        words = {(lemma, part_of(slot)) for lemma, slot in exact}
        floor = max((reading.weight for reading in readings), default=-math.inf) + math.log(_PREFIXED_SHARE)
        for found in prefixed:
            new = (own for own in self._spread(found) if (own.lemma, part_of(own.tags)) not in words)
            readings += [reading for reading in new if reading.weight > floor]
        best = max((reading.weight for reading in readings), default=0)
        return [Reading(lemma, tags, math.exp(score - best), source) for lemma, tags, score, source in readings]

    def _spread(self, found: Found) -> list[Reading]:
        """Discount each lemma's further slots. Among slots that score alike, the table's first keeps its score."""
        repeats: dict[tuple[str, str], int] = defaultdict(int)
        spread = []
        for lemma, slot in sorted(found, key=lambda key: _TIE * self._places.get(key[1], 0) - found[key].weight):
            (_, tags, score, source), word = found[lemma, slot], (lemma, part_of(slot))
            spread.append(Reading(lemma, tags, score + repeats[word] * math.log(REPEAT_SHARE), source))
            repeats[word] += 1
        return spread


@cache
def _tags(slot: str, hint: str) -> str:
    return Bundle(slot, hint).tags


def _first_round(trials: Sequence[Trial]) -> list[Trial]:
    """The likeliest slot of each of the likeliest lemmas."""
    return [trial for trial in trials if trial[_RANK] == 0][:_FIRST_ROUND]


def _worth_trying(trials: Sequence[Trial], found: Found, failed: Failures) -> list[Trial]:
    """Every slot of the best lemma so far, and the readings that could still come near it."""
    best = max(found.values(), key=lambda reading: reading.weight, default=None)
    if not (best and trials):
        return list(trials[:_RIVALS])
    leader = best.lemma, part_of(best.tags)
    doubted = {(lemma, part_of(slot)) for (_, _, lemma, slot, _, _), _ in failed}
    floor = best.weight - (_WINDOW if len(found) >= _ENOUGH else _WIDE_WINDOW)
    own, rivals = [], []
    for trial in trials:
        prior, _, lemma, slot, rank, _ = trial
        word = lemma, part_of(slot)
        repeats = rank + 1 if word in doubted else rank
        if word == leader and prior > floor:
            own.append(trial)
        elif word != leader and prior + repeats * math.log(REPEAT_SHARE) > floor:
            rivals.append(trial)
    return own + rivals[:_RIVALS]
