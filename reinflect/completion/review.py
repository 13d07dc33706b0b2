"""A second look at the guesses for a small sheet, now that every table is full.

In a sparse sheet few tables give the same two slots, so a model sees little of how one follows from the other. The
first guesses supply the missing pairs. What they show of each candidate becomes clues for the ranker.
"""

import heapq
import math
from collections.abc import Container, Iterable, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

from reinflect.completion.kinship import Kinship
from reinflect.completion.tables import Guesses, Place, Slot, Table, filled, form_slots
from reinflect.completion.votes import Shares, Votes
from reinflect.core.evidence import is_label
from reinflect.neural.decoding.ranker import ClueTable, Ranker
from reinflect.rules.likeness import runs_of_three
from reinflect.system import Guess

Candidates = dict[Place, tuple[list[str], ClueTable]]
"""The forms proposed for each cell, and the clues about them."""


class Clues(NamedTuple):
    """What speaks for or against one candidate. The last two are for the line "none of these"."""

    first: float = 0  # its first probability
    log_first: float = 0
    certainty: float = 0  # minus the log of what that leaves of 1
    first_if_irregular: float = 0  # `log_first` times the log of the share of given forms that analogy would miss
    linked: float = 0  # the log of its vote from the slots that best predict this one
    telling_vote: float = 0  # from the given forms that are related to this slot, and unexpected
    outvoted: float = 0  # its worst loss in a vote of given forms alone, which the first probability overrates
    ruled_out: float = 0  # the strength of the best link from a given form that gives it no vote
    unheard_of: float = 0  # whether it differs from some given form of its table as no other table's form does
    kin: float = 0  # the say of the tables that have its pattern
    log_kin: float = 0
    unseen_runs: float = 0  # its runs of three letters that no word of the sheet has
    repeats_guess: float = 0  # it is also the guess for a slot that no table gives the same form as this one
    none: float = 0
    table_doubt: float = 0  # the log of the mean doubt in the table's first guesses


# Printed by scripts/completion_weights.
WEIGHTS = Clues(
    first=-1.42,
    log_first=0.72,
    certainty=0.40,
    first_if_irregular=0.15,
    linked=0.27,
    telling_vote=1.74,
    outvoted=1.64,
    ruled_out=-0.68,
    unheard_of=-0.54,
    kin=1.94,
    log_kin=-0.17,
    unseen_runs=-0.46,
    repeats_guess=-0.70,
    none=-1.07,
    table_doubt=0.45,
)

_SURE, _SETTLED = 0.995, 0.95  # a likelier guess sits out the first round, and the second
_SOURCES = 10  # given cells that vote, the most related
_LEAST_VOTE = 0.1  # for a form that was not guessed


def reviewable(tables: Sequence[Table], first: Guesses) -> list[Place]:
    """The unsure guesses in slots that the sheet shows. Labels and base forms came from analogy in the first place."""
    shown = {slot for table in tables for slot in form_slots(table.given)}
    unsure = (place for place, found in first.items() if not found or found[0].probability < _SURE)
    return [place for place in unsure if place.slot in shown and place.slot != tables[place.table].base]


def unsettled(guesses: Guesses, places: Iterable[Place]) -> list[Place]:
    """Those of the reviewed cells that are worth another round."""
    return [place for place in places if guesses[place][0].probability < _SETTLED]


def ranked(ranker: Ranker, candidates: Candidates) -> dict[Place, list[Guess]]:
    """Each cell's candidates with the ranker's probabilities, best first."""
    probabilities = ranker.probabilities([clues for _, clues in candidates.values()])
    return {
        place: sorted(map(Guess, forms, own), key=lambda guess: -guess.probability)
        for (place, (forms, _)), own in zip(candidates.items(), probabilities, strict=True)
    }


class Review:
    """`first` are the model's guesses. `latest` are those that stand in the tables now, and vote.

    A form that occurs in the `texts` is a candidate however few votes it gets.
    """

    def __init__(self, tables: Sequence[Table], first: Guesses, latest: Guesses, texts: Container[str] = ()) -> None:
        self._tables, self._first, self._texts = tables, first, texts
        self._cells = filled(tables, latest)
        self._votes, self._kinship = Votes(tables, self._cells), Kinship(tables, self._cells)
        words = (
            form for table in tables for slot, forms in table.given.items() if not is_label(slot) for form in forms
        )
        self._seen_runs = {run for word in words for run in runs_of_three(word)}
        links = [self._votes.link(table.base, slot) for table in tables for slot in form_slots(table.given)]
        self._irregular = math.log(1.02 - fmean(link.accuracy for link in links))
        self._surprise, self._syncretic = cache(self._surprise_of), cache(self._ever_same)

    def candidates(self, places: Iterable[Place]) -> Candidates:
        """For each cell, the forms that the model or the other tables propose, and the clues about them."""
        found = {place: self._candidates(*place) for place in places}
        return {place: (forms, clues) for place, (forms, clues) in found.items() if forms}

    def _candidates(self, table: int, slot: Slot) -> tuple[list[str], ClueTable]:
        votes, own = self._votes, self._cells[table]
        first = dict(self._first.get(Place(table, slot), ()))
        related = {source: self._kinship.related(source, slot) for source in self._sources(table)}
        sources = heapq.nlargest(_SOURCES, related, key=related.__getitem__)
        of_all = {source: votes.of_all(table, source, slot) for source in sources}
        of_given = [votes.of_given(table, source, slot) for source in form_slots(sources)]
        by_link = votes.by_link(table, slot)
        linked = votes.averaged(table, slot, by_link)
        of_base = votes.of_all(table, self._tables[table].base, slot)

        ballots = [of_base, linked, *of_all.values(), *of_given]
        voted = (vote for shares in ballots for vote in shares.items())
        proposed = (form for form, share in voted if share >= _LEAST_VOTE or form in self._texts)
        forms = list(dict.fromkeys([*first, *proposed]))

        telling = {source: related[source] ** 2 * (self._surprise(table, source) + 0.05) for source in sources}
        strength = {
            source: sum(shares.values()) * votes.link(source, slot).accuracy
            for source, shares in by_link.items()
            if own[source].given
        }
        repeats = self._repeats(table, slot)
        lines = []
        for form, kin in zip(forms, self._kinship.support(table, slot, forms), strict=True):
            chance = first.get(form, 0)
            alike = min((votes.alike(table, source, slot, form) for source in form_slots(sources)), default=math.inf)
            telling_votes = sum(telling[source] * of_all[source].get(form, 0) for source in sources)
            clues = Clues(
                first=chance,
                log_first=math.log(chance + 0.002),
                certainty=-math.log(1.001 - chance),
                first_if_irregular=math.log(chance + 0.002) * self._irregular,
                linked=math.log(linked.get(form, 0) + 0.02),
                telling_vote=telling_votes / (sum(telling.values()) + 0.1),
                outvoted=max((max(shares.values()) - shares.get(form, 0) for shares in of_given if shares), default=0),
                ruled_out=max((strength[source] for source in strength if form not in by_link[source]), default=0),
                unheard_of=1 / (1 + alike),
                kin=kin,
                log_kin=math.log(kin + 0.02),
                unseen_runs=sum(run not in self._seen_runs for run in runs_of_three(form)),
                repeats_guess=repeats.get(form, 0),
            )
            lines.append(clues)
        return forms, np.array([*lines, Clues(none=1, table_doubt=self._doubt(table))])

    def _sources(self, table: int) -> list[Slot]:
        """The table's given cells, apart from its base form."""
        return [slot for slot in self._tables[table].given if slot != self._tables[table].base]

    def _surprise_of(self, table: int, slot: Slot) -> float:
        """How unexpected a given cell is, to judge by the base form. Such a cell shows the table's class."""
        if is_label(slot):
            return 1.0
        expected = self._votes.of_all(table, self._tables[table].base, slot)
        return 1 - expected.get(self._cells[table][slot].form, 0)

    def _doubt(self, table: int) -> float:
        places = (Place(table, slot) for slot in self._tables[table].blanks)
        chances = [self._first[place][0].probability for place in places if place in self._first]
        return math.log(1.01 - fmean(chances or [0]))

    def _repeats(self, table: int, slot: Slot) -> Shares:
        """The table's guesses for slots that are never seen to share a form with this one."""
        found: Shares = {}
        for other, held in self._cells[table].items():
            if not held.given and other != slot and not self._syncretic(other, slot):
                found[held.form] = max(found.get(held.form, 0), held.chance)
        return found

    def _ever_same(self, slot: Slot, other: Slot) -> bool:
        return any(slot in table.given and table.given[slot] == table.given.get(other) for table in self._tables)
