"""Writing tables as a Paralex package."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column
from reinflect.core.files import check_replaceable, write_text
from reinflect.core.rows import Row
from reinflect.core.schema import DIMENSION
from reinflect.core.tables import table_key
from reinflect.core.tags import features
from reinflect.formats.grids import Dialect, escaped
from reinflect.formats.standards import WORD_CLASSES

Key = TypeVar("Key")
CsvRows = list[list[str]]
"""A header, which starts with the identifier, and its rows."""

_VERSION = "2.3.3"  # of the standard
_LINKS = {"lexeme": "lexemes", "cell": "cells"}


def write_paralex(
    folder: str | Path, rows: Iterable[Row], title: str = "Inflected forms", language: str = "", force: bool = False
) -> None:
    """Write the forms, lexemes, cells and feature values of the rows, with their metadata and a README.

    `language` is an ISO 639 code. Rows of evidence (`core.evidence`) become columns of the table of lexemes.
    """
    folder, tables = Path(folder), _tables(list(dict.fromkeys(row for row in rows if row.form)))
    name = "-".join(re.findall("[a-z0-9]+", title.lower())) or "paradigms"
    metadata = {
        "name": name,
        "title": title,
        "profile": "data-package",
        "paralex-version": _VERSION,
        "languages_iso639": [language or "und"],
        "resources": [
            *(_resource(table, rows[0]) for table, rows in tables.items()),
            {"name": "readme", "type": "text", "path": "README.md"},
        ],
    }
    files = {f"{table}.csv": Dialect().format([*map(escaped, row)] for row in rows) for table, rows in tables.items()}
    files["README.md"] = (
        f"# {title}\n\nA Paralex package written by reinflect: {len(tables['forms']) - 1:,} forms of "
        f"{len(tables['lexemes']) - 1:,} lexemes, in their usual spelling. The variants of a cell have a row each.\n"
    )
    files[f"{name}.package.json"] = json.dumps(metadata, ensure_ascii=False, indent=2) + "\n"
    for file in files:
        check_replaceable(folder / file, force)
    for file, text in files.items():
        write_text(folder / file, text, force)


def _tables(rows: list[Row]) -> dict[str, CsvRows]:
    forms = [row for row in rows if not evidence_column(row.tags)]
    if not forms:
        raise ReinflectError("There are no forms to write.")
    evidence = {(row.lemma, evidence_column(row.tags)): row.form for row in rows if evidence_column(row.tags)}
    columns = list(dict.fromkeys(column for _, column in evidence))
    lexemes = _identifiers({table_key(row): row.lemma for row in forms})
    bundles = {features(row.tags): row.tags for row in reversed(forms)}
    names = sorted({feature for bundle in bundles for feature in bundle})
    values = _identifiers({name: re.sub(r"[\W_]+", "-", name.lower()).strip("-") or "value" for name in names})
    cells = {
        bundle: ".".join(values[name] for name in sorted(bundle, key=lambda name: (tags.find(name), name)))
        for bundle, tags in reversed(bundles.items())
    }
    return {
        "forms": [
            ["form_id", "lexeme", "cell", "orth_form"],
            *(
                [f"f{n}", lexemes[table_key(row)], cells[features(row.tags)], row.form]
                for n, row in enumerate(forms, 1)
            ),
        ],
        "lexemes": [
            ["lexeme_id", "label", "POS", *("inflection_class" if name == "class" else name for name in columns)],
            *(
                [
                    identifier,
                    lemma,
                    WORD_CLASSES.get(word_class, ""),
                    *(evidence.get((lemma, name), "") for name in columns),
                ]
                for (lemma, word_class, _), identifier in lexemes.items()
            ),
        ],
        "cells": [["cell_id", "unimorph"], *([cell, bundles[bundle]] for bundle, cell in cells.items())],
        "features-values": [
            ["value_id", "label", "feature", "unimorph"],
            *(
                [value, name, DIMENSION.get(name, "other"), name if name in DIMENSION else ""]
                for name, value in values.items()
            ),
        ],
    }


def _identifiers(names: dict[Key, str]) -> dict[Key, str]:
    """The names, with a number after each that another has taken."""
    taken: set[str] = set()
    identifiers = {}
    for key, name in names.items():
        identifier, number = name, 1
        while identifier in taken:
            number += 1
            identifier = f"{name}_{number}"
        taken.add(identifier)
        identifiers[key] = identifier
    return identifiers


def _resource(name: str, header: list[str]) -> dict[str, object]:
    links = [
        {"fields": [column], "reference": {"resource": table, "fields": [f"{column}_id"]}}
        for column, table in _LINKS.items()
        if name == "forms"
    ]
    schema = {"fields": [{"name": column, "type": "string"} for column in header], "primaryKey": header[:1]}
    return {
        "name": name,
        "type": "table",
        "path": f"{name}.csv",
        "format": "csv",
        "encoding": "utf-8",
        "schema": schema | {"foreignKeys": links} if links else schema,
    }
