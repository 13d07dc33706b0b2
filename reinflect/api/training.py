"""Training a model on the user's rows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import get_args

from reinflect.api.extras import has_capitals, make_extras
from reinflect.api.loading import locate, system_name
from reinflect.api.model import Model
from reinflect.api.profile import Profile
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.tags import with_language
from reinflect.system import DEFAULT_SYSTEM, Dataset, Effort, Kind, Options, Progress, silent

Rows = Iterable[Row] | Mapping[str, Iterable[Row]]
"""The rows of one language, or of several by their codes."""


def train(
    rows: Rows,
    *,
    dev: Rows = (),
    dev_known: Rows = (),
    also: Rows = (),
    start: str | Path | None = None,
    hyphenation: bool = False,
    effort: Effort = "standard",
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    keep_forms: bool = True,
    checkpoint: str | Path | None = None,
    progress: Progress = silent,
) -> Model:
    """Train a network on `rows`; those without a form are left out.

    `dev` picks the best checkpoint, and is held out of `rows` if not given; `dev_known` are given forms of its lemmas.
    `also` is helping data, such as a related language. `start` is a model to continue from. `settings` change the
    recipe, as `--set` does. The model holds its training forms as evidence, unless `keep_forms` is false.
    A long training keeps its state in the file `checkpoint`, from which the same call goes on after a kill.
    """
    if effort not in get_args(Effort):
        raise ReinflectError(f"The effort is one of {', '.join(get_args(Effort))}, not {effort!r}.")
    kind: Kind = "hyphenation" if hyphenation else "inflection"
    data = Dataset(train=_flat(rows), dev=_flat(dev), dev_known=_flat(dev_known), extra=_flat(also), kind=kind)
    _check(data, rows, dev)
    if start and system_name(locate(start)) != DEFAULT_SYSTEM:
        raise ReinflectError(f"{start} is a baseline's model, not a network that training can continue.")
    options = Options(
        effort=effort,
        seed=seed,
        settings={key: str(value) for key, value in (settings or {}).items()},
        start=locate(start) if start else None,
        checkpoint=Path(checkpoint) if checkpoint else None,
        progress=progress,
    )
    from reinflect.neural.system import Transducer  # only now, so that bad input is refused at once

    system = Transducer.fit(data, options)
    profile = Profile(capitals=has_capitals(data.train))
    extras = make_extras(profile, () if hyphenation else data.train)
    return Model(replace(system, extras=extras, known=system.known if keep_forms else []))


def _flat(rows: Rows) -> list[Row]:
    if isinstance(rows, str | Path):
        raise ReinflectError(f"`train` takes rows, not a path: pass reinflect.read({str(rows)!r}).")
    if isinstance(rows, Mapping):
        return [row._replace(tags=with_language(row.tags, code)) for code, own in rows.items() for row in _flat(own)]
    return [Row(lemma, form, tags) for lemma, form, tags in rows if form]


def _check(data: Dataset, rows: Rows, dev: Rows) -> None:
    if not data.train:
        raise ReinflectError("There is nothing to learn from: no row has a form.")
    codes, dev_codes = (set(given) if isinstance(given, Mapping) else {""} for given in (rows, dev))
    if data.kind == "hyphenation" and codes != {""}:
        raise ReinflectError("A hyphenator has one language; give its words without a language code.")
    if data.dev and not dev_codes <= codes:
        wanted = f"one of the training codes ({', '.join(sorted(codes))})" if any(codes) else "no code, like the others"
        raise ReinflectError(f"The dev rows need {wanted}.")
