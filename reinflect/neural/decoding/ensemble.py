"""An ensemble that inflects, and how it answers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.neural.decoding import clues
from reinflect.neural.decoding.calibration import SUREST, Calibration
from reinflect.neural.decoding.candidates import BEAM, Beams, Proposer
from reinflect.neural.decoding.member import Member, Scored
from reinflect.neural.inputs.known_forms import Attested, Known, known_cells, places_in, table_of
from reinflect.neural.inputs.vocabulary import Vocabulary
from reinflect.rules.coherence import Slot
from reinflect.rules.settled import SettledEndings
from reinflect.rules.word_list import WordList
from reinflect.system import Guess

_SETTLED_SCORE = math.log((1 + SUREST) / 2)  # above every threshold


@dataclass(frozen=True)
class Ensemble:
    """Members of any architectures, with one vocabulary."""

    members: Sequence[Member]
    growth: int  # a form is at most this many letters longer than its lemma
    calibration: Calibration = field(default_factory=Calibration)
    words: WordList | None = None
    settled: SettledEndings = field(default_factory=SettledEndings)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.members[0].vocabulary

    def predict(self, rows: Sequence[Row], training: Attested, given: Attested, nbest: int) -> list[list[Guess]]:
        """Attested forms come back as they are. The ensemble works only where the first member is unsure.

        The rows of one lemma are chosen together. No other rows affect each other.
        """
        inner = self.vocabulary.inner
        distinct: dict[tuple[str, str], int] = {}
        numbers = [distinct.setdefault((lemma, tags), len(distinct)) for lemma, _, tags in rows]
        rows = [Row(inner(lemma), "", tags) for lemma, tags in distinct]
        known = training.known(rows, given)
        answers: list[list[Guess]] = [[]] * len(rows)
        if cells := known_cells(known):
            attested = (cells.get((lemma, features(tags)), ()) for lemma, _, tags in rows)
            answers = [self._written([Guess(form, 1.0) for form in forms], nbest) for forms in attested]
        asked = [number for number, guesses in enumerate(answers) if not guesses]
        found = self._generate([rows[number] for number in asked], known, training, given, nbest)
        for number, guesses in zip(asked, found, strict=True):
            answers[number] = guesses
        return [answers[number] for number in numbers]

    def first_pass(self, rows: Sequence[Row], known: Known, width: int) -> list[list[Scored]]:
        """The first member's beams. Where a lemma's ending settles the form, it is asked only for other guesses."""
        settled = {} if self.words else self.settled.forms(rows)
        for place in places_in(known, rows):
            settled.pop(place, None)
        asked = [place for place in range(len(rows)) if width > 1 or place not in settled]
        found = self.members[0].search([rows[place] for place in asked], known, width, self.growth) if asked else []
        beams = dict(zip(asked, found, strict=True))
        for place, form in settled.items():
            beams[place] = [(form, _SETTLED_SCORE), *(other for other in beams.get(place, ()) if other[0] != form)]
        return [beams[place] for place in range(len(rows))]

    def _generate(
        self, rows: Sequence[Row], known: Known, training: Attested, given: Attested, nbest: int
    ) -> list[list[Guess]]:
        first = self.members[0]
        beams = self.first_pass(rows, known, 1 if nbest == 1 else max(BEAM, nbest))
        scores = np.array([beam[0][1] for beam in beams])
        chances = self.calibration.confidence(scores).tolist()
        answers = [self._alone(beam, chance, nbest) for beam, chance in zip(beams, chances, strict=True)]

        weights = self.calibration.weights if training.rows else self.calibration.weights_alone
        proposer = Proposer(self.members, self.growth, training, known, self.words, thorough="bundles" in weights)
        sure = max(self.calibration.sure, SUREST) if self.words else self.calibration.sure
        doubted = (scores < math.log(sure)) | proposer.never_sure(rows)
        if given.rows and not first.config.evidence:  # only the analogies can use those forms
            doubted |= np.array([table_of(row) in given.tables for row in rows], bool)
        unsure = np.flatnonzero(doubted).tolist()
        if not unsure:
            return answers
        searched = [beams[number] for number in unsure] if nbest > 1 else None
        found = proposer.candidates([rows[number] for number in unsure], searched)
        probabilities = clues.ranker(weights).probabilities([own.clues for own in found])
        ranked: dict[int, Sequence[Guess]] = {
            number: sorted(map(Guess, own.forms, shares), key=lambda guess: -guess.probability)
            for number, own, shares in zip(unsure, found, probabilities, strict=True)
        }
        if proposer.thorough:
            ranked = _chosen_by_table(rows, ranked, beams, training)
        for number, own in zip(unsure, found, strict=True):
            guesses = _with_unlikely(ranked[number], own.unlikely) if nbest > 1 else ranked[number]
            answers[number] = self._written(guesses, nbest)
        return answers

    def _alone(self, beam: Sequence[Scored], chance: float, nbest: int) -> list[Guess]:
        """The answer of the first member by itself, whose best form is right with this `chance`."""
        if nbest == 1:
            return [Guess(self.vocabulary.outer(beam[0][0]), chance)]
        others = {form: math.exp(score) for form, score in beam[1:]}
        return self._written(_with_unlikely([Guess(beam[0][0], chance)], others), nbest)

    def score(self, rows: Sequence[Row], training: Attested, given: Attested) -> list[float]:
        """The members' mean log-probability of each row's form."""
        rows = self.vocabulary.spelled(rows)
        known = training.known(rows, given)
        return np.mean([member.score(rows, known) for member in self.members], 0).tolist()

    def _written(self, guesses: Sequence[Guess], nbest: int) -> list[Guess]:
        distinct: dict[str, float] = {}
        for form, probability in guesses:
            distinct.setdefault(self.vocabulary.outer(form), probability)
            if len(distinct) == nbest:
                break
        return [Guess(*guess) for guess in distinct.items()]


def _chosen_by_table(
    rows: Sequence[Row], ranked: Mapping[int, Sequence[Guess]], beams: Beams, training: Attested
) -> dict[int, Sequence[Guess]]:
    """The unsure rows' guesses, once each table is made coherent. Its sure rows keep the first member's form."""
    tables: dict[tuple[str, str], dict[Slot, int]] = {table_of(rows[number]): {} for number in ranked}
    for number in places_in(tables, rows):
        tables[table_of(rows[number])][features(rows[number].tags)] = number
    chosen = dict(ranked)
    for (lemma, _), numbers in tables.items():
        if len(numbers) > 1:
            cells = {slot: ranked.get(number) or [Guess(beams[number][0][0], 1)] for slot, number in numbers.items()}
            chosen.update(zip(numbers.values(), training.coherence.chosen(lemma, cells), strict=True))
    return chosen


def _with_unlikely(guesses: Sequence[Guess], unlikely: Mapping[str, float]) -> list[Guess]:
    """The unscored forms share half of the probability that the guesses leave, and none passes the best."""
    best, *others = guesses
    rest = min(max(1 - sum(guess.probability for guess in guesses), 0), best.probability) / 2
    total = sum(unlikely.values()) + 1e-300
    others += [Guess(form, rest * share / total) for form, share in unlikely.items()]
    return [best, *sorted(others, key=lambda guess: -guess.probability)]
