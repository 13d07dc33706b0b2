"""Attested forms, as evidence for the network and as the source of analogies."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.neural.inputs.examples import Known, table_of
from reinflect.neural.inputs.vocabulary import Vocabulary
from reinflect.rules.analogy import Analogy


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
        """The forms of the rows' lemmas, where there are any. A given form replaces the remembered ones of its slot."""
        if not self.rows and not given.rows:
            return {}
        known = {}
        for table in set(map(table_of, rows)):
            if new := given.tables.get(table):
                slots = {features(row.tags) for row in new}
                known[table] = new + [row for row in self.tables.get(table, ()) if features(row.tags) not in slots]
            elif table in self.tables:
                known[table] = self.tables[table]
        return known
