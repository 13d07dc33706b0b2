"""An ensemble of transducers, and how it answers."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.neural.decoding import ranking
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.decoding.member import Member, Scored
from reinflect.neural.inputs.examples import Known, table_of
from reinflect.neural.inputs.memory import Memory, spelled
from reinflect.neural.inputs.vocabulary import Vocabulary
from reinflect.rules.analogy import Analogy
from reinflect.system import Guess

BEAM = 4
_ANALOGIES = 2  # candidates from each of the three analogies
_PROPOSERS = 4  # members whose beams are searched; all members score
_LEAST_CHANCE, _LEAST_VOTE = 0.02, 0.04  # a form that gets less from every proposer does not win, so it is not scored

Beams = Sequence[list[Scored]]


class Candidates(NamedTuple):
    """What the members and the analogies propose for one row."""

    forms: list[str]
    clues: np.ndarray
    unlikely: Mapping[str, float]  # the forms that were not scored, with their proposers' summed support


@dataclass(frozen=True)
class Inflector:
    """Members of one shape and vocabulary."""

    members: Sequence[Member]
    growth: int  # a form is at most this many letters longer than its lemma
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.members[0].vocabulary

    def predict(self, rows: Sequence[Row], memory: Memory, given: Memory, nbest: int) -> list[list[Guess]]:
        """Attested forms come back as they are. The ensemble works only where the first member is unsure."""
        inner = self.vocabulary.inner
        distinct: dict[tuple[str, str], int] = {}
        numbers = [distinct.setdefault((lemma, tags), len(distinct)) for lemma, _, tags in rows]
        rows = [Row(inner(lemma), "", tags) for lemma, tags in distinct]
        known = memory.known(rows, given)
        answers = [self._written(guesses, nbest) if guesses else [] for guesses in _attested(rows, known)]
        asked = [number for number, guesses in enumerate(answers) if not guesses]
        found = self._generate([rows[number] for number in asked], known, memory, nbest)
        for number, guesses in zip(asked, found, strict=True):
            answers[number] = guesses
        return [answers[number] for number in numbers]

    def _generate(self, rows: Sequence[Row], known: Known, memory: Memory, nbest: int) -> list[list[Guess]]:
        beams = self.members[0].search(rows, known, 1 if nbest == 1 else max(BEAM, nbest), self.growth)
        scores = np.array([beam[0][1] for beam in beams])
        chances, outer = self.calibration.confidence(scores).tolist(), self.vocabulary.outer
        if nbest == 1:
            answers = [[Guess(outer(beam[0][0]), chance)] for beam, chance in zip(beams, chances, strict=True)]
        else:
            answers = [
                self._written(_with_unlikely([Guess(best, chance)], {f: math.exp(s) for f, s in others}), nbest)
                for ((best, _), *others), chance in zip(beams, chances, strict=True)
            ]
        unsure = np.flatnonzero(scores < math.log(self.calibration.sure)).tolist()
        if not unsure:
            return answers
        first = [beams[number] for number in unsure] if nbest > 1 else None
        found = self.candidates([rows[number] for number in unsure], known, memory.analogy, first)
        weights = self.calibration.weights if memory.rows else self.calibration.weights_alone
        ranked = ranking.probabilities([own.clues for own in found], weights)
        for number, own, shares in zip(unsure, found, ranked, strict=True):
            guesses = sorted(map(Guess, own.forms, shares), key=lambda guess: -guess.probability)
            answers[number] = self._written(_with_unlikely(guesses, own.unlikely) if nbest > 1 else guesses, nbest)
        return answers

    def candidates(
        self, rows: Sequence[Row], known: Known, analogy: Analogy, first: Beams | None = None
    ) -> list[Candidates]:
        """`first` holds the first member's beams, if already searched."""
        if not rows:
            return []
        proposers = self.members[first is not None : _PROPOSERS]
        beams = [*([first] if first else []), *(member.search(rows, known, BEAM, self.growth) for member in proposers)]
        pairs, analogies, bounds, unlikely = [], [], [0], []
        for row, *own in zip(rows, *beams, strict=True):
            votes = analogy.forms(row), analogy.forms(row, True), analogy.forms_from(row, known.get(table_of(row), ()))
            forms, others = _proposed(own, votes)
            for form in forms:
                shares = [side.get(form, 0) for side in votes]
                analogies.append([*shares, any(shares), *analogy.precedent(row, form)])
                pairs.append(Row(row.lemma, form, row.tags))
            bounds.append(len(pairs))
            unlikely.append(others)
        scores = np.stack([self._scores(number, pairs, rows, beams, known) for number in range(len(self.members))])
        mirrored = np.array([member.mirrored for member in self.members])
        tables = ranking.clues(pairs, np.diff(bounds), scores, mirrored, np.array(analogies, float))
        return [
            Candidates([pair.form for pair in pairs[start:end]], table, others)
            for (start, end), table, others in zip(pairwise(bounds), tables, unlikely, strict=True)
        ]

    def score(self, rows: Sequence[Row], memory: Memory, given: Memory) -> list[float]:
        """The members' mean log-probability of each row's form."""
        rows = spelled(rows, self.vocabulary)
        known = memory.known(rows, given)
        return np.mean([member.score(rows, known) for member in self.members], 0).tolist()

    def _scores(
        self, number: int, pairs: list[Row], rows: Sequence[Row], beams: Sequence[Beams], known: Known
    ) -> np.ndarray:
        """One member's scores. Those of the forms in its own beams are exact already."""
        own = zip(rows, beams[number], strict=True) if number < len(beams) else ()
        found = {(lemma, form, tags): score for (lemma, _, tags), beam in own for form, score in beam}
        if missing := [pair for pair in pairs if pair not in found]:
            found.update(zip(missing, self.members[number].score(missing, known).tolist(), strict=True))
        return np.array([found[pair] for pair in pairs])

    def _written(self, guesses: Sequence[Guess], nbest: int) -> list[Guess]:
        distinct: dict[str, float] = {}
        for form, probability in guesses:
            distinct.setdefault(self.vocabulary.outer(form), probability)
            if len(distinct) == nbest:
                break
        return [Guess(*guess) for guess in distinct.items()]


def _attested(rows: Sequence[Row], known: Known) -> list[Sequence[Guess]]:
    """The known forms of each row's own slot."""
    if not known:
        return [()] * len(rows)
    cells: dict[tuple[str, frozenset[str]], list[Guess]] = defaultdict(list)
    for table in known.values():
        for lemma, form, tags in table:
            cells[lemma, features(tags)].append(Guess(form, 1.0))
    return [cells.get((lemma, features(tags)), ()) for lemma, _, tags in rows]


def _proposed(beams: Beams, votes: Sequence[Mapping[str, float]]) -> tuple[list[str], dict[str, float]]:
    """One row's forms that are worth scoring, and the support for the others."""
    support: dict[str, float] = defaultdict(float)
    chosen = dict.fromkeys(beam[0][0] for beam in beams)
    for beam in beams:
        for form, score in beam:
            support[form] += (chance := math.exp(score))
            if chance >= _LEAST_CHANCE:
                chosen[form] = None
    for side in votes:
        chosen |= {f: None for f in sorted(side, key=side.__getitem__)[-_ANALOGIES:] if side[f] >= _LEAST_VOTE}
    return list(chosen), {form: share for form, share in support.items() if form not in chosen}


def _with_unlikely(guesses: list[Guess], unlikely: Mapping[str, float]) -> list[Guess]:
    """The unscored forms share half of the probability that the guesses leave, and none passes the best."""
    best, *others = guesses
    rest = min(max(1 - sum(guess.probability for guess in guesses), 0), best.probability) / 2
    total = sum(unlikely.values()) + 1e-300
    others += [Guess(form, rest * share / total) for form, share in unlikely.items()]
    return [best, *sorted(others, key=lambda guess: -guess.probability)]
