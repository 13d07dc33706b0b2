"""Gathering each item's candidates from the members and the analogies, with the clues about them."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reinflect.core.rows import MAX_LENGTH, Row
from reinflect.neural.decoding import clues
from reinflect.neural.decoding.member import Member, Scored
from reinflect.neural.decoding.proportions import FromBundles, FromKnown, Proportions, Votes
from reinflect.neural.decoding.ranker import ClueTable
from reinflect.neural.inputs.known_forms import Attested, Known, table_of
from reinflect.rules.likeness import LikenessClues
from reinflect.rules.word_list import WordList

BEAM = 4
_BEAM_FOR_LIST = 8  # a word list can pick out a form that the members think unlikely
_PROPOSERS = 4  # members whose beams are searched; all members score
_LEADING = 2  # candidates from each analogy
_LEAST_CHANCE, _LEAST_VOTE = 0.02, 0.04  # a form that gets less from every proposer does not win, so it is not scored

Beams = Sequence[list[Scored]]


class Candidates(NamedTuple):
    """What is proposed for one item."""

    forms: list[str]
    clues: ClueTable
    unlikely: Mapping[str, float]  # the forms that were not scored, with their proposers' summed support


class _Analogies(NamedTuple):
    """The votes on one item's forms; see `FormClues`."""

    ending: Votes
    beginning: Votes
    known: Votes
    repeats: Votes
    bundles: Votes
    corrected: Votes
    confirmed: Votes


@dataclass
class Proposer:
    """`thorough` adds the candidates that the weights of formats 1 and 2 cannot judge."""

    members: Sequence[Member]
    growth: int
    training: Attested
    known: Known
    words: WordList | None = None
    thorough: bool = True

    def never_sure(self, rows: Sequence[Row]) -> np.ndarray:
        """Marks the rows of new bundles, where a member's own probability says little."""
        new = {tags: self.thorough and self.training.bundles.is_new(tags) for tags in {row.tags for row in rows}}
        return np.array([new[row.tags] for row in rows], bool)

    def candidates(self, rows: Sequence[Row], first: Beams | None = None) -> list[Candidates]:
        """`first` holds the first member's beams, if already searched."""
        if not rows:
            return []
        beams = [first] if first and not self.words else []
        for member in self.members[len(beams) : _PROPOSERS]:
            beams.append(member.search(rows, self.known, _BEAM_FOR_LIST if self.words else BEAM, self.growth))
        bundles = self.training.bundles
        novelty = {tags: (bundles.is_new(tags), bundles.has_new_feature(tags)) for tags in {row.tags for row in rows}}
        new_rows = {row for row in rows if self.thorough and novelty[row.tags][0]}
        proportions = Proportions(self.members, self.growth, self.known)
        from_bundles = proportions.from_bundles(list(new_rows), bundles)
        from_known = proportions.from_known(rows) if self.thorough else {}
        from_kin = proportions.from_kin(rows, self.training.kin) if self.thorough and self.training.kin else {}

        pairs: list[Row] = []
        of_forms, of_list, bounds, unlikely = [], [], [0], []
        for row, *own_beams in zip(rows, *beams, strict=True):
            bundle_votes, other_slots = from_bundles.get(row, FromBundles())
            analogies = self._analogies(row, bundle_votes, from_known.get(row, FromKnown()))
            always = [row.lemma] if row in new_rows else []
            if self.words:
                always += [form for beam in own_beams for form, _ in beam if form in self.words]
            forms, others = _worth_scoring(own_beams, analogies, always)
            if self.words:
                of_list += self.words.clues(row.lemma, forms)
            for form, likeness in zip(forms, self._likeness(row, forms), strict=True):
                kin = from_kin.get(row, {}).get(form, 0)
                of_forms.append((*self._form_clues(row, form, analogies, other_slots, kin), *likeness))
            pairs += [Row(row.lemma, form, row.tags) for form in forms]
            bounds.append(len(pairs))
            unlikely.append(others)
        scores = np.stack([self._scores(number, pairs, rows, beams) for number in range(len(self.members))])
        situations = [clues.Situation(*novelty[row.tags], table_of(row) in self.known) for row in rows]
        by_members = clues.of_members(self.members, scores)
        tables = clues.tables(pairs, np.diff(bounds), by_members, of_forms, of_list, situations)
        return [
            Candidates([pair.form for pair in pairs[start:end]], table, others)
            for (start, end), table, others in zip(pairwise(bounds), tables, unlikely, strict=True)
        ]

    def _analogies(self, row: Row, bundles: Votes, from_known: FromKnown) -> _Analogies:
        analogy = self.training.analogy
        return _Analogies(
            ending=analogy.forms(row),
            beginning=analogy.forms(row, mirrored=True),
            known=analogy.forms_from(row, self.known.get(table_of(row), ())),
            repeats=self.training.reduplications(row.tags).forms(row.lemma) if self.thorough else {},
            bundles=bundles,
            corrected=from_known.corrected,
            confirmed=from_known.confirmed,
        )

    def _likeness(self, row: Row, forms: Sequence[str]) -> list[LikenessClues]:
        if not self.thorough:
            return [LikenessClues()] * len(forms)
        return self.training.likeness.clues(row, forms, self.known.get(table_of(row), ()))

    def _form_clues(
        self, row: Row, form: str, analogies: _Analogies, other_slots: Collection[str], kin: float
    ) -> clues.FormClues:
        ending, beginning, known, repeats, bundles, corrected, confirmed = [votes.get(form, 0) for votes in analogies]
        return clues.FormClues(
            ending,
            beginning,
            known,
            bool(ending or beginning or known),
            *self.training.analogy.precedent(row, form),
            repeats,
            repeats**4,
            bundles,
            bundles > 0,
            form in other_slots,
            corrected,
            confirmed,
            corrected > 0,
            math.log1p(kin),
        )

    def _scores(self, number: int, pairs: list[Row], rows: Sequence[Row], beams: Sequence[Beams]) -> np.ndarray:
        """One member's scores. Those of the forms in its own beams are exact already."""
        own = zip(rows, beams[number], strict=True) if number < len(beams) else ()
        found = {(lemma, form, tags): score for (lemma, _, tags), beam in own for form, score in beam}
        if missing := [pair for pair in pairs if pair not in found]:
            found.update(zip(missing, self.members[number].score(missing, self.known).tolist(), strict=True))
        return np.array([found[pair] for pair in pairs])


def _worth_scoring(beams: Beams, analogies: _Analogies, always: Sequence[str]) -> tuple[list[str], dict[str, float]]:
    """One row's forms that are worth scoring, and the members' support for the others."""
    support: dict[str, float] = defaultdict(float)
    chosen = dict.fromkeys([*(beam[0][0] for beam in beams), *always])
    for beam in beams:
        for form, score in beam:
            support[form] += (chance := math.exp(score))
            if chance >= _LEAST_CHANCE:
                chosen[form] = None
    for votes in analogies:
        leading = sorted(votes, key=votes.__getitem__)[-_LEADING:]
        chosen |= dict.fromkeys(form for form in leading if votes[form] >= _LEAST_VOTE and len(form) <= 4 * MAX_LENGTH)
    return list(chosen), {form: share for form, share in support.items() if form not in chosen}
