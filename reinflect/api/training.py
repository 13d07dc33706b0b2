"""Training a model on the user's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

from reinflect.api.contents import Contents
from reinflect.api.loading import WordSource, locate, word_counts
from reinflect.api.model import Model
from reinflect.api.profile import Profile
from reinflect.api.slots import without_language
from reinflect.api.systems import system_name
from reinflect.core import model_file
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column, for_training
from reinflect.core.rows import Row, Rows, as_rows
from reinflect.core.tags import language, with_language
from reinflect.formats.conllu import unimorph_tags
from reinflect.system import (
    DEFAULT_SYSTEM,
    Dataset,
    Effort,
    Forgetful,
    Kind,
    Options,
    Progress,
    WordListReader,
    facts,
    find_system,
    silent,
    traits,
)

CodedRows = Rows | Mapping[str, Rows]
"""The rows of one language, or of several by their codes."""


def train(
    rows: CodedRows,
    *,
    dev: CodedRows = (),
    dev_known: CodedRows = (),
    also: CodedRows = (),
    related: bool | str = False,
    words: WordSource = (),
    system: str = DEFAULT_SYSTEM,
    start: str | Path | None = None,
    hyphenation: bool = False,
    effort: Effort = "standard",
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    keep_forms: bool = True,
    checkpoint: str | Path | None = None,
    progress: Progress = silent,
) -> Model:
    """Train a system on `rows`; those without a form are left out.

    `dev` picks the best checkpoint, and is held out of `rows` if not given; `dev_known` are given forms of its lemmas.
    `also` is helping data: more rows of the language, or other languages' by their codes. `related` adds the
    catalogue's languages that fit the rows best; the language's code in its place narrows the search to that family.
    Guesses favour the forms in `words`. `start` is a model to continue from. `settings` change the recipe, as `--set`
    does. The model's dictionary holds the training forms, unless `keep_forms` is false. A long training keeps its state
    in the file `checkpoint`, from which the same call goes on after a kill.
    """
    if effort not in get_args(Effort):
        raise ReinflectError(f"The effort is one of {', '.join(get_args(Effort))}, not {effort!r}.")
    kind: Kind = "hyphenation" if hyphenation else "inflection"
    data = Dataset(train=_flat(rows), dev=_flat(dev), dev_known=_flat(dev_known), words=word_counts(words), kind=kind)
    _check(data, rows, dev)
    helping = also if isinstance(also, Mapping) else {"": also}
    data = with_helping(data, {code: _flat(own) for code, own in helping.items()})
    _check_system(system, data, start, bool(related))
    options = Options(
        effort=effort,
        seed=seed,
        settings={key: str(value) for key, value in (settings or {}).items()},
        start=locate(start) if start else None,
        checkpoint=Path(checkpoint) if checkpoint else None,
        progress=progress,
    )
    found = find_system(system)  # only now, so that bad input is refused before JAX is imported
    if not keep_forms and not issubclass(found, Forgetful):
        raise ReinflectError(
            f"The file of {system} cannot do without its training forms, so --no-forms needs a network."
        )
    if data.words and not issubclass(found, WordListReader):
        raise ReinflectError(f"The system {system} cannot use a word list, so --words would do nothing.")
    if related:
        data = _with_relatives(data, related if isinstance(related, str) else "")
    labelled = {
        name: for_training(own) for name, own in (("train", data.train), ("dev", data.dev), ("extra", data.extra))
    }
    trained = found.fit(replace(data, train=labelled["train"], dev=labelled["dev"], extra=labelled["extra"]), options)
    if keep_forms or not isinstance(trained, Forgetful):
        return Model.trained(trained, data.train, kind)
    if hyphenation:
        return Model.trained(trained.without_forms(), data.train, kind)
    return Model(trained.without_forms(), Contents.from_rows(Profile(), data.train, facts(trained).slots, private=True))


def with_helping(data: Dataset, also: Mapping[str, Sequence[Row]]) -> Dataset:
    """Rows of a language that is being learnt, or without a code, are more training rows. The others only help."""
    codes = {language(row.tags) for row in data.train} or {""}
    train, extra = list(data.train), list(data.extra)
    for code, given in also.items():
        for row in given:  # `tasks export` writes the language in the tags
            if named := language(row.tags):
                (train if named in codes else extra).append(row)
        rows = [row for row in given if not language(row.tags)]
        if not rows:
            continue
        if "" in codes and code in ("", data.language):
            train += rows
        elif not code and len(codes) > 1:
            raise ReinflectError("With several languages, give the helping rows a code too (CODE=FILE).")
        else:
            own = code or min(codes)
            (train if own in codes else extra).extend(row._replace(tags=with_language(row.tags, own)) for row in rows)
    return replace(data, train=train, extra=extra)


def _with_relatives(data: Dataset, code: str) -> Dataset:
    from reinflect.api.relatives import find_relatives
    from reinflect.catalog.languages import find_language, language_code

    if code and not find_language(code.lower()):
        raise ReinflectError(f"The language table has no {code!r}. Without a language, all families are searched.")
    own = {language(row.tags) for row in data.train}
    rows = [row._replace(tags=without_language(row.tags)) for row in data.train if not evidence_column(row.tags)]
    present = {language_code(name.lower()) for name in (code, *own, *{language(row.tags) for row in data.extra})}
    found = find_relatives(rows, code or (min(own) if len(own) == 1 else ""), held_out=data.dev, besides=present)
    return with_helping(data, {relative.language: relative.rows for relative in found})


def _flat(rows: CodedRows) -> list[Row]:
    if isinstance(rows, str | Path):
        raise ReinflectError(f"`train` takes rows, not a path: pass reinflect.read({str(rows)!r}).")
    if isinstance(rows, Mapping):
        return [row._replace(tags=with_language(row.tags, code)) for code, own in rows.items() for row in _flat(own)]
    given = [row for row in as_rows(rows) if row.form]
    if faulty := next((row for row in given if not all(isinstance(cell, str) for cell in row)), None):
        raise ReinflectError(f"Lemma, form and tags must be text, and are {tuple(faulty)!r:.80} in one row.")
    converted = {tags: unimorph_tags(tags) for tags in {row.tags for row in given}}
    return [Row(lemma, form, converted[tags]) for lemma, form, tags in given]


def _check_system(system: str, data: Dataset, start: str | Path | None, related: bool) -> None:
    told = traits(system)
    if data.kind not in told.kinds:
        raise ReinflectError(f"The system {system} does not do {data.kind}.")
    if data.kind == "hyphenation" and (related or data.words):
        raise ReinflectError(f"{'--related' if related else '--words'} is for inflection, not for hyphenation.")
    if (data.extra or related) and not told.uses_extra:
        option = "--related" if related else "--also"
        raise ReinflectError(f"The system {system} does not learn from other languages, so {option} would do nothing.")
    if not start:
        return
    earlier = system_name(model_file.read(locate(start)))
    if ":" not in earlier and not traits(earlier).ensemble:
        raise ReinflectError(f"{start} is a baseline's model, not a network that training can continue.")
    if earlier.rpartition(":")[2] != system.rpartition(":")[2]:
        raise ReinflectError(f"{start} is a model of {earlier}; name that system with --system to continue from it.")


def _check(data: Dataset, rows: CodedRows, dev: CodedRows) -> None:
    if not data.train:
        raise ReinflectError("There is nothing to learn from: no row has a form.")
    codes, dev_codes = (set(given) if isinstance(given, Mapping) else {""} for given in (rows, dev))
    if data.kind == "hyphenation" and codes != {""}:
        raise ReinflectError("A hyphenator has one language; give its words without a language code.")
    if data.dev and not dev_codes <= codes:
        wanted = f"one of the training codes ({', '.join(sorted(codes))})" if any(codes) else "no code, like the others"
        raise ReinflectError(f"The dev rows need {wanted}.")
