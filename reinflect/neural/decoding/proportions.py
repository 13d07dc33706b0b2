"""Forms that follow from others of their table, mostly as in a : b :: c : x. The members supply the missing ones."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.neural.decoding.member import Member, Scored
from reinflect.neural.inputs.known_forms import Known, known_cells, table_of
from reinflect.rules.analogy import nearest_in_tags
from reinflect.rules.bundles import Bundles, fourth_terms
from reinflect.rules.kin import Kin

_VOTERS = 2  # members

Votes = Mapping[str, float]
"""Forms with their shares, which sum to less than 1, the more so when few vote."""

_NO_VOTES: Votes = MappingProxyType({})


class FromBundles(NamedTuple):
    """For a row of a new bundle."""

    votes: Votes = _NO_VOTES
    terms: frozenset[str] = frozenset()  # the lemma's forms for the seen bundles from which it follows


class FromKnown(NamedTuple):
    """For a row whose lemma has known forms."""

    corrected: Votes = _NO_VOTES  # by the known forms that a member would have got wrong
    confirmed: Votes = _NO_VOTES  # by those that it would have got right


@dataclass
class Proportions:
    """Votes from other tag bundles, from known forms, and from other words with the same stem."""

    members: Sequence[Member]
    growth: int
    known: Known

    def from_bundles(self, rows: Sequence[Row], bundles: Bundles) -> dict[Row, FromBundles]:
        """The lemma's forms for three seen bundles give that for a new one. A vote is as sure as its three forms."""
        triples = {
            row: [[Row(row.lemma, "", tags) for tags in own] for own in bundles.triples(row.tags)] for row in rows
        }
        needed = dict.fromkeys(term for own in triples.values() for triple in own for term in triple)
        cells = known_cells(self.known) if needed else {}
        attested = {row: (cell[0], 0.0) for row in needed if (cell := cells.get((row.lemma, features(row.tags))))}
        by_member = [attested | made for made in self._inflected(needed.keys() - attested, self.known)]
        found = {}
        for row in rows:
            votes: dict[str, float] = defaultdict(float)
            terms: set[str] = set()
            for triple in ([made[term] for term in triple] for made in by_member for triple in triples[row]):
                forms, scores = zip(*triple, strict=True)
                _vote(votes, fourth_terms(*forms), math.exp(sum(scores) / 3))
                terms.update(forms)
            found[row] = FromBundles(_shares(votes, sum(votes.values()) + 1), frozenset(terms))
        return found

    def from_known(self, rows: Sequence[Row]) -> dict[Row, FromKnown]:
        """A member guesses a known form and the wanted one from the lemma alone. What mends the first mends the second.

        So a stem that only the known forms show is copied from them. Slots whose guesses are alike count most.
        """
        sources = {row: nearest_in_tags(row, known) for row in rows if (known := self.known.get(table_of(row)))}
        unknown = (Row(lemma, "", tags) for own in sources.values() for lemma, _, tags in own)
        by_member = self._inflected({*sources, *unknown}, {})
        found = {}
        for row, own in sources.items():
            corrected: dict[str, float] = defaultdict(float)
            confirmed: dict[str, float] = defaultdict(float)
            total = 0.1
            for made in by_member:
                wanted, wanted_score = made[row]
                for lemma, form, tags in own:
                    guess, score = made[Row(lemma, "", tags)]
                    weight = math.exp((score + wanted_score) / 4 - Levenshtein.distance(guess, wanted) / 2)
                    if guess == form:
                        confirmed[wanted] += weight
                    else:
                        _vote(corrected, fourth_terms(guess, form, wanted), weight)
                    total += weight
            found[row] = FromKnown(_shares(corrected, total), _shares(confirmed, total))
        return found

    def from_kin(self, rows: Sequence[Row], kin: Kin) -> dict[Row, Votes]:
        """Each form's summed probability when the first member starts from other words of the table."""
        sources = {row: [Row(word, "", row.tags) for word in kin.of(row.lemma)] for row in rows}
        (made,) = self._inflected({source for own in sources.values() for source in own}, {}, voters=1)
        found: dict[Row, Votes] = {}
        for row, own in sources.items():
            votes: dict[str, float] = defaultdict(float)
            for form, score in map(made.__getitem__, own):
                votes[form] += math.exp(score)
            found[row] = votes
        return found

    def _inflected(self, rows: Iterable[Row], known: Known, voters: int = _VOTERS) -> list[dict[Row, Scored]]:
        """Each voter's best form for each row."""
        asked = sorted(rows)
        beams = (member.search(asked, known, 1, self.growth) for member in self.members[:voters] if asked)
        return [{row: beam[0] for row, beam in zip(asked, own, strict=True)} for own in beams] or [{}]


def _vote(votes: dict[str, float], solutions: Sequence[str], weight: float) -> None:
    for form in solutions:
        votes[form] += weight / len(solutions)


def _shares(votes: Votes, total: float) -> Votes:
    return {form: vote / total for form, vote in votes.items()}
