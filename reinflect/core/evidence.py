"""What a sheet says of a word beside its forms: labels, such as a class or a gender, and stems or roots.

Each such cell is a row with tags of its own: `Row("casa", "f", "LABEL(gender)")`, `Row("kataba", "ktb", "STEM(root)")`.
A system learns a stem as it does any other slot. It gets a label as one more feature of each form of the word.
"""

import re
from collections.abc import Iterable, Mapping

from reinflect.core.rows import Row

Labels = Mapping[str, str]
"""One word's labels, by their tags: `{"LABEL(gender)": "f"}`."""

_EVIDENCE = re.compile(r"(?:^|;)(LABEL|STEM)\(([^()=]*)\)")
_LABEL_FEATURE = re.compile(r";LABEL\([^()=]*=[^()]*\)")
_MARKS = re.compile(r"[();,=\s]+")


def label_tags(column: str) -> str:
    return f"LABEL({_plain(column)})"


def stem_tags(column: str) -> str:
    return f"STEM({_plain(column)})"


def evidence_column(tags: str) -> str:
    """The column that a label's or a stem's tags name. It is empty for a real slot."""
    match = _EVIDENCE.search(tags)
    return match[2] if match else ""


def is_label(tags: str) -> bool:
    match = _EVIDENCE.search(tags)
    return bool(match and match[1] == "LABEL")


def with_labels(tags: str, labels: Labels) -> str:
    """Tags as a system gets them: `PL;LABEL(gender=f)`."""
    return tags + "".join(f";LABEL({evidence_column(own)}={_plain(label)})" for own, label in sorted(labels.items()))


def without_labels(tags: str) -> str:
    return _LABEL_FEATURE.sub("", tags)


def labels_by_lemma(rows: Iterable[Row]) -> dict[str, dict[str, str]]:
    labels: dict[str, dict[str, str]] = {}
    for lemma, label, tags in rows:
        if label and is_label(tags):
            labels.setdefault(lemma, {}).setdefault(tags, label)
    return labels


def for_training(rows: Iterable[Row]) -> list[Row]:
    """The forms and stems, each with its word's labels in its tags."""
    rows = list(rows)
    labels = labels_by_lemma(rows)
    forms = (row for row in rows if not is_label(row.tags))
    return [row._replace(tags=with_labels(row.tags, labels.get(row.lemma, {}))) for row in forms]


def _plain(text: str) -> str:
    """Without the marks that part features."""
    return _MARKS.sub(" ", text).strip()
