"""Bundles that hold two forms for many lemmas, and the distinction that was lost in them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz.distance import Postfix, Prefix

from reinflect.checks.entries import Finding, PlacedRow
from reinflect.core.schema import DIMENSION
from reinflect.core.tables import Item, nfc

Bundle = frozenset[str]
FormsByBundle = dict[Bundle, dict[str, list[str]]]
"""The forms of each lemma, by bundle."""

_LEAST_SHARE = 0.25
_LEAST_LEMMAS = 3


def _endings(first: str, second: str) -> frozenset[str]:
    """How two forms differ: `-a` and `-ele` for `casa` and `casele`. Forms that start differently show their starts."""
    first, second = first.rpartition(" ")[2], second.rpartition(" ")[2]
    if shared := Prefix.similarity(first, second):
        return frozenset((f"-{first[shared:]}", f"-{second[shared:]}"))
    shared = Postfix.similarity(first, second)
    return frozenset((f"{first[: len(first) - shared]}-", f"{second[: len(second) - shared]}-"))


def _contrast(tables: FormsByBundle, feature: str, other: str) -> Counter[frozenset[str]]:
    """How the file's forms differ wherever two bundles differ in just these features."""
    found: Counter[frozenset[str]] = Counter()
    for bundle, lemmas in tables.items():
        if feature in bundle and (twins := tables.get(bundle - {feature} | {other})):
            found.update(_endings(forms[0], twins[lemma][0]) for lemma, forms in lemmas.items() if lemma in twins)
    return found


def _missing_twins(tables: FormsByBundle, bundle: Bundle) -> list[tuple[str, str]]:
    """Each feature of the bundle, with another of its dimension that would give a bundle that the file lacks."""
    word_class = {feature for feature in bundle if DIMENSION.get(feature) == "part of speech"}
    in_use = {feature for other in tables if word_class <= other for feature in other}
    return [
        (feature, other)
        for feature in sorted(bundle & DIMENSION.keys())
        for other in sorted(in_use - bundle)
        if DIMENSION.get(other) == DIMENSION[feature] != "part of speech" and bundle - {feature} | {other} not in tables
    ]


def systematic_collisions(items: Mapping[Item, Sequence[PlacedRow]]) -> Iterator[Finding]:
    """A finding for each bundle in which at least a quarter of the lemmas, and three or more, have several forms.

    Two features were merged if the bundle with the other one never occurs, and if the colliding forms differ as those
    two features make forms differ elsewhere in the file.
    """
    tables: FormsByBundle = {}
    colliding: dict[Bundle, list[PlacedRow]] = {}
    for (lemma, bundle), entries in items.items():
        forms = list(dict.fromkeys(nfc(entry.row.form) for entry in entries))
        tables.setdefault(bundle, {})[lemma] = forms
        if len(forms) > 1 and entries[0].place != entries[-1].place:
            colliding.setdefault(bundle, []).append(entries[0])
    systematic = {
        bundle: firsts
        for bundle, firsts in colliding.items()
        if len(firsts) >= max(_LEAST_LEMMAS, _LEAST_SHARE * len(tables[bundle]))
    }
    pairs = {bundle: [forms[:2] for forms in tables[bundle].values() if len(forms) > 1] for bundle in systematic}
    patterns = {bundle: Counter(_endings(*pair) for pair in pairs[bundle]) for bundle in systematic}
    twins = {bundle: _missing_twins(tables, bundle) for bundle in systematic}
    contrasts = {twin: _contrast(tables, *twin) for twin in set().union(*twins.values())}
    support: Counter[frozenset[str]] = Counter()  # over all bundles, since one slip usually damages several
    for bundle, pattern in patterns.items():
        support.update({frozenset(twin): (pattern & contrasts[twin]).total() for twin in twins[bundle]})
    for bundle, firsts in systematic.items():
        usual = patterns[bundle].most_common(1)[0][0]
        example = " / ".join(next(pair for pair in pairs[bundle] if _endings(*pair) == usual))
        tags = firsts[0].row.tags
        message = f"{tags} has several forms for {len(firsts):,} of {len(tables[bundle]):,} lemmas, as in {example}."
        diagnosis = _diagnosis(tags, {twin: support[frozenset(twin)] for twin in twins[bundle]})
        yield Finding("collision", firsts[0].place, f"{message} {diagnosis}")


def _diagnosis(tags: str, support: Mapping[tuple[str, str], int]) -> str:
    """A sentence on the merged features. `support` counts the colliding pairs that each contrast explains."""
    if not support:
        return "Either they are variants, or a feature that tells them apart is missing."
    best = [twin for twin, count in support.items() if count == max(support.values())]
    absent = " and ".join(";".join(new if part == old else part for part in tags.split(";")) for old, new in best)
    merged = ", or ".join(f"{' and '.join(sorted(twin, reverse=True))} ({DIMENSION[twin[0]]})" for twin in best)
    if support[best[0]] and len(best) == 1:
        return f"{merged} were merged: {absent} never occurs, and the forms differ as those features do elsewhere."
    return f"{merged} may have been merged: {absent} never {'occurs' if len(best) == 1 else 'occur'}."
