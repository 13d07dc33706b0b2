"""What every baseline checks before it trains, and the rows that it trains on."""

from collections import defaultdict
from collections.abc import Sequence

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import features, language, with_language
from reinflect.system import Dataset, Kind, Options


def check_task(system: str, kind: Kind, data: Dataset, options: Options) -> None:
    """Raise unless the task is of this kind and starts from nothing."""
    if data.kind != kind:
        raise ReinflectError(f"The system {system} does {kind} only, and this task is {data.kind}.")
    if options.start:
        raise ReinflectError(f"The system {system} cannot continue from a model.")


def training_rows(system: str, data: Dataset) -> list[Row]:
    """The rows with a form, and outside rows of the task's own language. No baseline learns across languages."""
    own = with_language("", data.language)
    outside = [
        row._replace(tags=row.tags.removesuffix(own)) for row in data.extra if language(row.tags) in ("", data.language)
    ]
    rows = [row for row in [*data.train, *outside] if row.lemma and row.form]
    if not rows:
        raise ReinflectError(f"The system {system} has no rows with a form to train on.")
    return rows


def by_slot(rows: Sequence[Row]) -> dict[str, list[int]]:
    """The places of each slot's rows, under the first spelling of its tags."""
    places = defaultdict(list)
    for place, row in enumerate(rows):
        places[features(row.tags)].append(place)
    return {rows[slot[0]].tags: slot for slot in places.values()}
