"""Tables of forms in the field's standards, Paralex and CLDF, with what their other tables say of them."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reinflect.core.errors import ReinflectError
from reinflect.core.schema import part_of_speech
from reinflect.formats.grids import read_records
from reinflect.formats.headings import COUNT, EVIDENCE, TAGS, Role, find_column, heading, named_role
from reinflect.formats.layout import HEADER_DEPTH, Layout
from reinflect.formats.lines import Arrangement, Field, Part, View, read_long, with_feature, with_word_class
from reinflect.formats.recognising import lemma_names
from reinflect.formats.text import lines

WORD_CLASSES = {
    "N": "noun",
    "PROPN": "properNoun",
    "ADJ": "adjective",
    "PRO": "pronoun",
    "ART": "article",
    "DET": "determiner",
    "V": "verb",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "ADP": "adposition",
    "CONJ": "conjunction",
    "NUM": "numeral",
    "PART": "particle",
    "INTJ": "interjection",
}
"""Paralex's name for each of UniMorph's parts of speech."""

_UNIMORPH_CLASSES = {name: feature for feature, name in WORD_CLASSES.items()}
_PLACEHOLDERS = ("", "#DEF#", "#MISSING#")
_CLDF_COLUMNS = {"form": "form", "languageReference": "language id", "parameterReference": "parameter id"}

Records = dict[str, dict[str, str]]
"""The rows of a table by their identifier."""


@dataclass
class Package:
    """What the metadata of a Paralex or CLDF data set says."""

    files: dict[str, list[Path]] = field(default_factory=dict)  # by table: forms, cells, lexemes, parameters
    headings: dict[str, str] = field(default_factory=dict)  # the usual name of each column that CLDF lets have another

    def records(self, table: str, identifier: str) -> Records:
        return {record[identifier]: record for path in self.files.get(table, []) for record in read_records(path)[1]}


def read_package(path: Path) -> Package:
    """The metadata in a JSON file."""
    text = "".join(lines(path))
    try:
        metadata = json.loads(text.lstrip("\ufeff"))
        package = _paralex(path, metadata["resources"]) if "resources" in metadata else _cldf(path, metadata["tables"])
    except ReinflectError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ReinflectError(f"{path} is not the metadata of a Paralex or CLDF data set ({error!r}).") from error
    if not package.files.get("forms"):
        raise ReinflectError(f"{path} names no table of forms.")
    return package


def _paralex(path: Path, resources: Any) -> Package:
    package = Package()
    for resource in resources:
        columns = {column["name"] for column in resource.get("schema", {}).get("fields", [])}
        table = "forms" if {"form_id", "lexeme", "cell"} <= columns else resource["name"]  # once named `paradigms`
        if table in ("forms", "cells", "lexemes"):
            names = [resource["path"]] if isinstance(resource["path"], str) else resource["path"]
            package.files[table] = [_inside(path, name) for name in names]
    return package


def _cldf(path: Path, tables: Any) -> Package:
    package = Package()
    for table in tables:
        kind = table.get("dc:conformsTo", "").rpartition("#")[2]
        if kind == "ParameterTable":
            package.files["parameters"] = [_inside(path, table["url"])]
        elif kind == "FormTable":
            package.files["forms"] = [_inside(path, table["url"])]
            for column in table.get("tableSchema", {}).get("columns", []):
                if usual := _CLDF_COLUMNS.get(column.get("propertyUrl", "").rpartition("#")[2]):
                    package.headings[heading(column["name"])] = usual
    return package


def _inside(metadata: Path, name: str) -> Path:
    if Path(name).is_absolute() or ".." in Path(name).parts or "://" in name or not (metadata.parent / name).is_file():
        raise ReinflectError(f"{metadata} names the table {name!r}, which is no file in its folder.")
    return metadata.parent / name


def _metadata_in(folder: Path) -> list[Path]:
    patterns = ("*package.json", "*metadata.json", "cldf/*metadata.json")
    return [path for pattern in patterns for path in sorted(folder.glob(pattern))]


def forms_files(path: Path) -> list[Path]:
    """The files of the table of forms, for a data set's metadata or its folder."""
    found = _metadata_in(path) if path.is_dir() else [path]
    if len(found) != 1:
        choice = f"has {' and '.join(one.name for one in found)}" if found else "has no Paralex or CLDF metadata"
        raise ReinflectError(f"{path} is a folder that {choice}; give the name of a file.")
    return read_package(found[0]).files["forms"]


def _package_of(forms: Path) -> Package:
    """The metadata that names a table of forms. Without any, the other tables have the standards' own names."""
    for path in [*_metadata_in(forms.parent), *_metadata_in(forms.parent.parent)]:
        text = "".join(lines(path))
        if forms.name not in text and json.dumps(forms.name)[1:] not in text:
            continue
        package = read_package(path)
        if any(map(forms.samefile, package.files["forms"])):
            return package
    beside = {
        table: forms.with_name(forms.name.replace("forms", table)) for table in ("cells", "lexemes", "parameters")
    }
    return Package({table: [path] for table, path in beside.items() if path != forms and path.is_file()})


def read_standard(view: View, path: Path, lemma_column: str | None) -> Arrangement | None:
    """The forms of a Paralex or CLDF table, or None if the grid is neither."""
    for at, header in view.filled(range(min(len(view.rows), HEADER_DEPTH))):
        names = [heading(cell) for cell in header]
        if {"lexeme", "cell"} <= set(names) and {"orth form", "phon form"} & set(names):
            return _read_paralex(view, at, names, _package_of(path), lemma_column)
        if {"language id", "parameter id"} & set(names):
            package = _package_of(path)
            names = [package.headings.get(name, name) for name in names]
            if {"form", "parameter id"} <= set(names):
                return _read_cldf(view, at, names, package, lemma_column)
    return None


def _read_paralex(view: View, at: int, names: list[str], package: Package, lemma_column: str | None) -> Arrangement:
    def count(name: str) -> int:
        column = find_column(names, {name})
        texts = () if column is None else (row[column] for row in view.rows[at + 1 :] if len(row) > column)
        return sum(text.strip() not in _PLACEHOLDERS for text in texts)

    is_spelt = "phon form" not in names or ("orth form" in names and 2 * count("orth form") >= count("phon form"))
    form, lexeme = names.index("orth form" if is_spelt else "phon form"), names.index("lexeme")
    lemma = find_column(names, lemma_names(lemma_column)) if lemma_column else None
    layout = Layout(lexeme if lemma is None else lemma, form, names.index("cell"), len(names), headed=True)
    arrangement = read_long(view, at, replace(layout, count=find_column(names, COUNT)))
    lexemes, cells = package.records("lexemes", "lexeme id"), package.records("cells", "cell id")
    tags = _cell_tags(cells)
    headings = next(iter(lexemes.values()), {})
    columns = {name: role for name in headings if (role := named_role(name)) and role in EVIDENCE}
    sounds: set[str] = set()
    for index, line in enumerate(arrangement.lines):
        [entry] = line.forms
        identifier, cell = (view.grid.text(entry.row, column).strip() for column in (lexeme, layout.tags))
        about, text = lexemes.get(identifier, {}), entry.text
        word_class = line.group or about.get("pos") or cells.get(cell, {}).get("pos", "")
        bundle = with_word_class(
            tags.get(cell) or cell.replace(".", ";"), _UNIMORPH_CLASSES.get(word_class, word_class)
        )
        if not is_spelt and text.strip() not in _PLACEHOLDERS:
            sounds.update(text.split())
        arrangement.lines[index] = line._replace(
            lemma=about["label"] if lemma is None and about.get("label") else line.lemma,
            forms=[entry._replace(tags=bundle)],
            evidence=line.evidence + [Field(entry.row, None, about[name], name) for name in columns if about.get(name)],
            group=identifier,
        )
    arrangement.parts += (Part("the table of lexemes", name, role) for name, role in columns.items())
    kinds = arrangement.kinds | columns
    return replace(arrangement, layout="a Paralex table of forms", kinds=kinds, sounds=frozenset(sounds))


def _cell_tags(cells: Records) -> dict[str, str]:
    """The UniMorph bundle of each cell, if the table of cells gives each its own."""
    tags = {cell: record["unimorph"] for cell, record in cells.items()}
    distinct = {(record["pos"], record["unimorph"]) for record in cells.values()}
    return tags if all(tags.values()) and len(distinct) == len(cells) else {}


def _read_cldf(view: View, at: int, names: list[str], package: Package, lemma_column: str | None) -> Arrangement:
    """CLDF has a column for the meaning, which is the slot beside a column of lemmas, and else the word."""
    form, parameter, language = names.index("form"), names.index("parameter id"), find_column(names, {"language id"})
    own_names = lemma_names(lemma_column)
    lemma = find_column(names, {*own_names, *(f"{name} id" for name in own_names)})
    tags = find_column(names, {*TAGS, "cell", "cell id", "paradigm cell"})
    if lemma is None and tags is None:
        raise ReinflectError(
            f"{view.place(at, parameter)}: this CLDF table does not say which forms belong to one word. "
            "Name its column of lemmas with --lemma-column, or add a column headed Features."
        )
    layout = Layout(
        parameter if lemma is None else lemma, form, parameter if tags is None else tags, len(names), headed=True
    )
    roles: dict[int, Role] = {}
    rows = range(at + 1, len(view.rows))
    if language is not None and len({view.grid.text(row, language).strip() for row in rows} - {""}) > 1:
        roles[language] = "word class"  # which keeps the languages' tables apart
    arrangement = read_long(view, at, layout, roles)
    parameters = {key: record["name"] for key, record in package.records("parameters", "id").items()}
    if tags is not None or not all(parameters.values()) or len(set(parameters.values())) < len(parameters):
        parameters = {}
    for index, line in enumerate(arrangement.lines):
        [entry] = line.forms
        slot = view.grid.text(entry.row, layout.tags).strip()
        bundle = parameters.get(slot, slot)
        bundle = bundle if ";" in bundle or part_of_speech(bundle) else bundle.replace(".", ";")
        line = line._replace(forms=[entry._replace(tags=f"{bundle};{line.group}" if roles else bundle)])
        if not roles:
            line = with_feature(line, line.group)
        arrangement.lines[index] = (
            line._replace(lemma="", group=f"{line.group} {line.lemma}") if lemma is None else line
        )
    if lemma is None:
        arrangement.parts = [
            part._replace(role="gloss") if part.role == "lemma" else part for part in arrangement.parts
        ]
    return replace(arrangement, layout="a CLDF table of forms")


def spaced(form: str, sounds: Iterable[str]) -> str:
    """A form with spaces between its sounds, each as long as the sheet has it."""
    longest_first = sorted(sounds, key=len, reverse=True)
    return " ".join(re.findall("|".join([*map(re.escape, longest_first), r"\S"]), form))
