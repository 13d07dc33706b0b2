"""What every baseline checks before it trains, and the rows that it trains on."""

from reinflect.data.rows import Row
from reinflect.data.tags import features, language
from reinflect.errors import ReinflectError
from reinflect.system import Dataset, Kind, Options


def check_task(system: str, kind: Kind, data: Dataset, options: Options) -> None:
    """Raise unless the task is of this kind and starts from nothing."""
    if data.kind != kind:
        raise ReinflectError(f"The system {system} does {kind} only, and this task is {data.kind}.")
    if options.start:
        raise ReinflectError(f"The system {system} cannot continue from a model.")


def training_rows(system: str, data: Dataset) -> list[Row]:
    """The rows with a form, and outside rows of the task's own language. No baseline learns across languages."""
    own = f"LANG({data.language})"
    outside = [
        row._replace(tags=slot_name(features(row.tags) - {own}))
        for row in data.extra
        if language(row.tags) == data.language
    ]
    rows = [row for row in [*data.train, *outside] if row.lemma and row.form]
    if not rows:
        raise ReinflectError(f"The system {system} has no rows with a form to train on.")
    return rows


def slot_name(bundle: frozenset[str]) -> str:
    """One spelling for a set of features."""
    return ";".join(sorted(bundle))
