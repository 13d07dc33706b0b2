"""An ensemble of transducers, and how it answers."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reinflect.data.rows import Row
from reinflect.data.tags import features
from reinflect.neural import ranking
from reinflect.neural.decoding import Known, Member, Scored
from reinflect.neural.examples import table_of
from reinflect.neural.vocabulary import Vocabulary
from reinflect.rules.analogy import Analogy
from reinflect.system import Guess

BEAM = 4
NEVER_SURE = 1.1
_ANALOGIES = 2  # candidates from each of the three analogies
_PROPOSERS = 4  # members whose beams are searched; all members score


def spelled(rows: Sequence[Row], vocabulary: Vocabulary) -> list[Row]:
    """Rows as the network reads them."""
    inner = vocabulary.inner
    return [Row(inner(lemma), inner(form), tags) for lemma, form, tags in rows]


class Memory:
    """Attested forms in the network's spelling, indexed on first use."""

    def __init__(self, rows: Sequence[Row], vocabulary: Vocabulary) -> None:
        self.rows, self.vocabulary = rows, vocabulary

    @cached_property
    def inner(self) -> list[Row]:
        return spelled([row for row in self.rows if row.form], self.vocabulary)

    @cached_property
    def tables(self) -> dict[tuple[str, str], list[Row]]:
        tables = defaultdict(list)
        for row in self.inner:
            tables[table_of(row)].append(row)
        return dict(tables)

    @cached_property
    def analogy(self) -> Analogy:
        return Analogy(self.inner)

    def known(self, rows: Sequence[Row], given: "Memory") -> Known:
        """The forms of the rows' lemmas. A given form replaces the remembered ones of its slot."""
        known = {}
        for table in set(map(table_of, rows)):
            new = given.tables.get(table, [])
            slots = {features(row.tags) for row in new}
            old = self.tables.get(table, [])
            known[table] = new + [row for row in old if features(row.tags) not in slots] if new else old
        return known


@dataclass(frozen=True)
class Calibration:
    """What the dev rows showed. The defaults are for a model that had none."""

    sure: float = 0.999  # the first member answers alone when its best form is at least this likely
    sure_accuracy: float = 0.99
    weights: dict[str, float] = field(default_factory=dict)  # of `ranking.CLUES`
    weights_alone: dict[str, float] = field(default_factory=dict)  # the same for a model without its training forms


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
        rows = spelled([Row(lemma, "", tags) for lemma, _, tags in rows], self.vocabulary)
        known = memory.known(rows, given)
        attested = _by_cell(known)
        answers = {row: attested.get((table_of(row), features(row.tags)), []) for row in rows}
        open_rows = [row for row, guesses in answers.items() if not guesses]
        width = 1 if nbest == 1 else max(BEAM, nbest)
        beams = dict(zip(open_rows, self.members[0].search(open_rows, known, width, self.growth), strict=True))
        unsure, least = [], math.log(self.calibration.sure)
        for row, beam in beams.items():
            if beam[0][1] >= least:
                answers[row] = _from_beam(beam, self.calibration.sure_accuracy)
            else:
                unsure.append(row)
        weights = self.calibration.weights if memory.rows else self.calibration.weights_alone
        first = [beams[row] for row in unsure] if nbest > 1 else None
        for row, (forms, table) in zip(unsure, self.candidates(unsure, known, memory.analogy, first), strict=True):
            chances = ranking.probabilities(table, weights)
            answers[row] = [Guess(forms[place], float(chances[place])) for place in np.argsort(-chances, kind="stable")]
        return [self._written(answers[row], nbest) for row in rows]

    def candidates(
        self, rows: Sequence[Row], known: Known, analogy: Analogy, first: Sequence[list[Scored]] | None = None
    ) -> list[tuple[list[str], np.ndarray]]:
        """Each row's candidate forms, and their clues. `first` holds the first member's beams, if already searched."""
        if not rows:
            return []
        proposers = self.members[first is not None : _PROPOSERS]
        beams = [*([first] if first else []), *(member.search(rows, known, BEAM, self.growth) for member in proposers)]
        votes = [
            (analogy.forms(row), analogy.forms(row, True), analogy.forms_from(row, known[table_of(row)]))
            for row in rows
        ]
        forms = []
        for number, shares in enumerate(votes):
            proposed = [form for member in beams for form, _ in member[number]]
            proposed += [form for side in shares for form in sorted(side, key=side.__getitem__)[-_ANALOGIES:]]
            forms.append(list(dict.fromkeys(proposed)))
        pairs = [row._replace(form=form) for row, own in zip(rows, forms, strict=True) for form in own]
        scores = np.stack([self._scores(number, pairs, rows, beams, known) for number in range(len(self.members))])
        mirrored = np.array([member.mirrored for member in self.members])
        parts = np.split(scores, np.cumsum([len(own) for own in forms])[:-1], axis=1)
        found = []
        for row, own, part, sides in zip(rows, forms, parts, votes, strict=True):
            voted = np.array([[side.get(form, 0) for side in sides] for form in own])
            analogies = np.column_stack([voted, voted.any(1), [analogy.precedent(row, form) for form in own]])
            found.append((own, ranking.clues(row, own, part, mirrored, analogies)))
        return found

    def score(self, rows: Sequence[Row], memory: Memory, given: Memory) -> list[float]:
        """The members' mean log-probability of each row's form."""
        rows = spelled(rows, self.vocabulary)
        known = memory.known(rows, given)
        return np.mean([member.score(rows, known) for member in self.members], 0).tolist()

    def _scores(
        self, number: int, pairs: list[Row], rows: Sequence[Row], beams: list[Sequence[list[Scored]]], known: Known
    ) -> np.ndarray:
        """One member's scores. Those of the forms in its own beams are exact already."""
        own = zip(rows, beams[number], strict=True) if number < len(beams) else ()
        found = {Row(lemma, form, tags): score for (lemma, _, tags), beam in own for form, score in beam}
        missing = [pair for pair in pairs if pair not in found]
        found.update(zip(missing, self.members[number].score(missing, known).tolist(), strict=True))
        return np.array([found[pair] for pair in pairs])

    def _written(self, guesses: list[Guess], nbest: int) -> list[Guess]:
        distinct: dict[str, float] = {}
        for form, probability in guesses:
            distinct.setdefault(self.vocabulary.outer(form), probability)
            if len(distinct) == nbest:
                break
        return [Guess(*guess) for guess in distinct.items()]


def _by_cell(known: Known) -> dict[object, list[Guess]]:
    cells: dict[object, list[Guess]] = defaultdict(list)
    for table, rows in known.items():
        for row in rows:
            cells[table, features(row.tags)].append(Guess(row.form, 1.0))
    return cells


def _from_beam(beam: list[Scored], accuracy: float) -> list[Guess]:
    """The best form is as likely as such forms were right on dev, and the others share half of the rest."""
    (best, _), *others = beam
    total = sum(math.exp(score) for _, score in others) + 1e-300
    rest = min(1 - accuracy, accuracy) / 2
    return [Guess(best, accuracy), *(Guess(form, rest * math.exp(score) / total) for form, score in others)]
