"""Pairing gold rows with predictions."""

import logging
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tables import item, nfc
from reinflect.evaluation.official import ScoringRules

log = logging.getLogger(__name__)
_EXAMPLES = 3


@dataclass
class Matched:
    """The items of a test set. `rows`, `answers` and `guesses` have one entry an item, spelt as the rules compare."""

    rows: list[Row] = field(default_factory=list)  # the gold row, as it was read
    answers: list[str] = field(default_factory=list)
    guesses: list[str | None] = field(default_factory=list)  # None where the predictions have no row
    variants: dict[int, list[str]] = field(default_factory=dict)  # further right answers, by item
    later: dict[int, list[str]] = field(default_factory=dict)  # lower-ranked guesses, by item
    extra: list[Row] = field(default_factory=list)
    repeated: list[Row] = field(default_factory=list)

    def golds(self, index: int) -> list[str]:
        return [self.answers[index], *self.variants.get(index, ())]

    @cached_property
    def right(self) -> list[bool]:
        right = [guess == answer for guess, answer in zip(self.guesses, self.answers, strict=True)]
        for index in self.variants:
            right[index] = self.guesses[index] in self.golds(index)
        return right

    @cached_property
    def wrong(self) -> list[int]:
        return [index for index, right in enumerate(self.right) if not right]

    def nearest(self, index: int) -> tuple[int, str]:
        """The distance from an item's guess to its nearest gold variant, and that variant."""
        return min((Levenshtein.distance(self.guesses[index] or "", gold), gold) for gold in self.golds(index))

    @property
    def missing(self) -> list[Row]:
        return [row for row, guess in zip(self.rows, self.guesses, strict=True) if guess is None]

    def warn(self, name: str) -> None:
        """Count the rows that did not pair up one to one, with the first examples."""
        faults = (
            (self.missing, "missing, counted as wrong"),
            (self.extra, "extra, ignored"),
            (self.repeated, "repeated"),
        )
        for rows, fault in faults:
            if rows:
                log.warning(f"{name}: {len(rows):,} {'row' if len(rows) == 1 else 'rows'} {fault}: {examples(rows)}")


def examples(rows: Sequence[Row]) -> str:
    """The first few rows, for a message."""
    shown = [f"{row.lemma} {row.tags}".strip() for row in rows[:_EXAMPLES]]
    return ", ".join(shown) + (", ..." if len(rows) > _EXAMPLES else "")


def key_of(rules: ScoringRules) -> Callable[[Row], Hashable]:
    """What makes two rows the same item."""
    if rules.match == "features":
        return lambda row: item(row if (bare := row.lemma.strip()) == row.lemma else row._replace(lemma=bare))
    if rules.match == "tokens":
        return lambda row: tuple(" ".join((row.lemma, row.tags, row.form)).split()[:-1])
    return lambda row: (row.lemma.lstrip(), row.tags.rstrip())


def spelling_of(rules: ScoringRules) -> Callable[[str], str]:
    """A form as the rules compare it."""
    if rules.match == "tokens":
        return lambda form: "".join(form.split()[-1:])
    if rules.nfc:
        return lambda form: nfc(form.strip())
    return str.strip if rules.trim else str


def match(gold: Sequence[Row], predicted: Iterable[Row], rules: ScoringRules) -> Matched:
    """Each gold item with its guess."""
    return _by_line(gold, list(predicted), rules) if rules.match == "line" else _by_key(gold, predicted, rules)


def _by_key(gold: Sequence[Row], predicted: Iterable[Row], rules: ScoringRules) -> Matched:
    key, spell, last_counts = key_of(rules), spelling_of(rules), rules.match == "string"
    found = Matched()
    indices: dict[Hashable, int] = {}
    copies: Counter[int] = Counter()  # gold rows beyond an item's first, each of which `predict` answers again
    for row in gold:
        index = indices.setdefault(key(row), len(found.rows))
        answer = spell(row.form)
        if index == len(found.rows):
            found.rows.append(row)
            found.answers.append(answer)
            continue
        copies[index] += 1
        if last_counts:
            found.answers[index] = answer
        elif answer != found.answers[index]:
            if rules.match == "tokens":
                raise ReinflectError(f"The gold has two answers for {examples([row])}, which {rules.name} refuses.")
            found.variants.setdefault(index, []).append(answer)

    guesses = found.guesses = [None] * len(found.rows)
    for row in predicted:
        at, guess = indices.get(key(row)), spell(row.form)
        if at is None:
            found.extra.append(row)
        elif guesses[at] is None:
            guesses[at] = guess
        elif guess == guesses[at] and copies[at]:
            copies[at] -= 1
        elif rules.match == "tokens":
            found.later.setdefault(at, []).append(guess)
        else:
            found.repeated.append(row)
            if last_counts:
                guesses[at] = guess
    return found


def _by_line(gold: Sequence[Row], predicted: Sequence[Row], rules: ScoringRules) -> Matched:
    if rules.pooled and len(predicted) != len(gold):  # that script drops the language from its totals
        raise ReinflectError(
            f"{rules.name} pairs rows by position, but there are {len(predicted):,} predictions "
            f"for {len(gold):,} gold rows."
        )
    astray = [row for row, guess in zip(gold, predicted, strict=False) if item(row) != item(guess)]
    if astray and Counter(map(item, gold)) == Counter(map(item, predicted)):
        raise ReinflectError(
            f"{rules.name} pairs rows by position, and {len(astray):,} predictions are out of the gold's order: "
            f"{examples(astray)}. Reorder them, or score without --rules."
        )
    if astray:
        log.warning(f"{len(astray):,} predictions have another lemma or tags than their gold line: {examples(astray)}")
    spell = spelling_of(rules)
    guesses: list[str | None] = [spell(row.form) for row in predicted[: len(gold)]]
    guesses += [None] * (len(gold) - len(guesses))
    return Matched(list(gold), [spell(row.form) for row in gold], guesses, extra=list(predicted[len(gold) :]))
