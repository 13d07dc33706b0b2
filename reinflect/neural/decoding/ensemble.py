"""An ensemble that inflects, and how it answers."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.neural.decoding import clues
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.decoding.member import Member, Scored
from reinflect.neural.inputs.known_forms import Attested, Known, table_of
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
class Ensemble:
    """Members of any architectures, with one vocabulary."""

    members: Sequence[Member]
    growth: int  # a form is at most this many letters longer than its lemma
    calibration: Calibration = field(default_factory=Calibration)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.members[0].vocabulary

    def predict(self, rows: Sequence[Row], training: Attested, given: Attested, nbest: int) -> list[list[Guess]]:
        """Attested forms come back as they are. The ensemble works only where the first member is unsure."""
        inner = self.vocabulary.inner
        distinct: dict[tuple[str, str], int] = {}
        numbers = [distinct.setdefault((lemma, tags), len(distinct)) for lemma, _, tags in rows]
        rows = [Row(inner(lemma), "", tags) for lemma, tags in distinct]
        known = training.known(rows, given)
        answers = [self._written(guesses, nbest) if guesses else [] for guesses in _attested(rows, known)]
        asked = [number for number, guesses in enumerate(answers) if not guesses]
        found = self._generate([rows[number] for number in asked], known, training, given, nbest)
        for number, guesses in zip(asked, found, strict=True):
            answers[number] = guesses
        return [answers[number] for number in numbers]

    def _generate(
        self, rows: Sequence[Row], known: Known, training: Attested, given: Attested, nbest: int
    ) -> list[list[Guess]]:
        first = self.members[0]
        beams = first.search(rows, known, 1 if nbest == 1 else max(BEAM, nbest), self.growth)
        scores = np.array([beam[0][1] for beam in beams])
        chances = self.calibration.confidence(scores).tolist()
        answers = [self._alone(beam, chance, nbest) for beam, chance in zip(beams, chances, strict=True)]

        doubted = scores < math.log(self.calibration.sure)
        if given.rows and not first.config.evidence:  # only the analogies can use those forms
            doubted |= np.array([table_of(row) in given.tables for row in rows], bool)
        unsure = np.flatnonzero(doubted).tolist()
        if not unsure:
            return answers
        searched = [beams[number] for number in unsure] if nbest > 1 else None
        found = self.candidates([rows[number] for number in unsure], known, training.analogy, searched)
        ranker = clues.ranker(self.calibration.weights if training.rows else self.calibration.weights_alone)
        for number, own, shares in zip(unsure, found, ranker.probabilities([own.clues for own in found]), strict=True):
            guesses = sorted(map(Guess, own.forms, shares), key=lambda guess: -guess.probability)
            answers[number] = self._written(_with_unlikely(guesses, own.unlikely) if nbest > 1 else guesses, nbest)
        return answers

    def _alone(self, beam: Sequence[Scored], chance: float, nbest: int) -> list[Guess]:
        """The answer of the first member by itself, whose best form is right with this `chance`."""
        if nbest == 1:
            return [Guess(self.vocabulary.outer(beam[0][0]), chance)]
        others = {form: math.exp(score) for form, score in beam[1:]}
        return self._written(_with_unlikely([Guess(beam[0][0], chance)], others), nbest)

    def candidates(
        self, rows: Sequence[Row], known: Known, analogy: Analogy, first: Beams | None = None
    ) -> list[Candidates]:
        """`first` holds the first member's beams, if already searched."""
        if not rows:
            return []
        beams = [first] if first else []
        for member in self.members[len(beams) : _PROPOSERS]:
            beams.append(member.search(rows, known, BEAM, self.growth))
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
        tables = clues.tables(pairs, np.diff(bounds), scores, mirrored, np.array(analogies, float))
        return [
            Candidates([pair.form for pair in pairs[start:end]], table, others)
            for (start, end), table, others in zip(pairwise(bounds), tables, unlikely, strict=True)
        ]

    def score(self, rows: Sequence[Row], training: Attested, given: Attested) -> list[float]:
        """The members' mean log-probability of each row's form."""
        rows = self.vocabulary.spelled(rows)
        known = training.known(rows, given)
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
        leading = sorted(side, key=side.__getitem__)[-_ANALOGIES:]
        chosen |= dict.fromkeys(form for form in leading if side[form] >= _LEAST_VOTE)
    return list(chosen), {form: share for form, share in support.items() if form not in chosen}


def _with_unlikely(guesses: list[Guess], unlikely: Mapping[str, float]) -> list[Guess]:
    """The unscored forms share half of the probability that the guesses leave, and none passes the best."""
    best, *others = guesses
    rest = min(max(1 - sum(guess.probability for guess in guesses), 0), best.probability) / 2
    total = sum(unlikely.values()) + 1e-300
    others += [Guess(form, rest * share / total) for form, share in unlikely.items()]
    return [best, *sorted(others, key=lambda guess: -guess.probability)]
