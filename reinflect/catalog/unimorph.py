"""Which files of a UniMorph repository hold a language. The `unimorph` package clones it; its parser is never used."""

import logging
import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reinflect.catalog.languages import language_code
from reinflect.catalog.readers.unimorph import ARCHIVES, MAX_ROWS, read_sample
from reinflect.catalog.sources import File, Remote, fetch, mirror, one_at_a_time, pins, sha256
from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import Row

log = logging.getLogger(__name__)

LICENCE = "Stated in that repository; most languages are CC BY-SA 3.0"
_REPOSITORIES = {"glg": "gal", "swa": "swc", "nrf": "xno"}  # where UniMorph's code is not the catalogue's
_NAME = re.compile(r"([a-z]{3,4})([-_][\w-]{1,80})?")
_NOT_INFLECTION = {
    *("derivations", "segmentations", "args", "gloss", "context"),  # other annotations
    *("train", "dev", "test"),  # splits that repeat a whole file's rows
    *("md", "py", "sh", "pdf", "bib", "json", "xlsx"),
}
_MAIN_SHARE = 1 / 3  # of a repository's bytes, below which its main files do not stand for the language
_PART = re.compile(r"[-_](nouns?|verbs?|adj(ectives?)?|(part)?\d+)$")  # as in uzb_verbs: more of the same variety


@dataclass(frozen=True, kw_only=True)
class UniMorphLanguage:
    """All the rows of a language, or of one of its dialects or scripts, and whose they are."""

    name: str
    code: str
    rows: list[Row]
    sampled: bool  # whether some lemmas were left out to fit in memory
    credit: str
    licence: str
    sources: Mapping[str, str]  # the SHA-256 of each file that was read


def unimorph_name(language: str) -> str:
    """UniMorph's name for a language or variety: `nld` for `nl` or `dutch`, `gal` for `glg`, `lud-mikhailovskoye`."""
    code = language_code(language.lower())
    name = _REPOSITORIES.get(code, code)
    if not _NAME.fullmatch(name):
        raise ReinflectError(f"A UniMorph language takes one ISO 639-3 code, such as cat, not {language!r}.")
    return name


def _repository(name: str) -> str:
    return re.split("[-_]", name)[0]


def unimorph_code(name: str) -> str:
    """The catalogue's code for the language of a `unimorph_name`."""
    repository = _repository(name)
    return {"gal": "glg", "swc": "swa"}.get(repository, repository)


def unimorph_credit(name: str) -> str:
    return f"The UniMorph project and the authors named at https://github.com/unimorph/{_repository(name)}"


def read_language(language: str, max_rows: int = MAX_ROWS) -> UniMorphLanguage:
    """A language's distinct rows, downloaded if need be. One of more than `max_rows` is sampled by lemma."""
    name = unimorph_name(language)
    files = language_files(name)
    paths = [fetch(file) if isinstance(file, Remote) else file for file in files]
    rows, sampled = read_sample(paths, max_rows)
    if not rows:
        raise ReinflectError(f"{paths[0]} has no rows.")
    return UniMorphLanguage(
        name=name,
        code=unimorph_code(name),
        rows=rows,
        sampled=sampled,
        credit=unimorph_credit(name),
        licence=_stated_licence(paths[0]) or LICENCE,
        sources={str(file): sha256(path) for file, path in zip(files, paths, strict=True)},
    )


def _stated_licence(file: Path) -> str:
    """The Creative Commons licences that the repository's README links to."""
    readmes = [readme for folder in file.parents[:2] if (readme := folder / "README.md").is_file()]
    text = readmes[0].read_text(encoding="utf-8", errors="replace") if readmes else ""
    links = re.findall(r"creativecommons\.org/licenses/([a-z-]+)/(\d\.\d)", text)
    return ", ".join(dict.fromkeys(f"CC {terms.upper()} {version}" for terms, version in links))


def language_files(name: str) -> tuple[File, ...]:
    """Every inflection file of a language or variety. Dialects and scripts are joined only as `CODE-all`."""
    code = _repository(name)
    if name == code and mirror() and pins(f"unimorph/{code}")[0]:
        return (Remote(f"unimorph/{code}", code),)
    folder = _folder(code)
    varieties = _varieties(folder, code)
    if not varieties:
        held = ", ".join(sorted(file.name for file in folder.glob("[!.]*"))) or "nothing"
        raise ReinflectError(
            f"{folder} has no inflection file named {code}; it holds {held}. If its download was cut, delete it."
        )
    main = f"{code}-main"
    offer = f"{', '.join(varieties)}, or {code}-all for all of them together"
    if name == f"{code}-all":
        return tuple(file for files in varieties.values() for file in files)
    if name in varieties:
        return tuple(varieties[name])
    if name != code:
        raise ReinflectError(f"unimorph/{code} has no {name!r}.{suggest(name, varieties)} It has {offer}.")
    if len(varieties) == 1:
        return tuple(*varieties.values())
    sizes = {variety: sum(file.stat().st_size for file in files) for variety, files in varieties.items()}
    sizes.pop(f"{code}-large", None)
    if sizes.get(main, 0) < _MAIN_SHARE * sum(sizes.values()):
        raise ReinflectError(
            f"unimorph/{code} holds several dialects, scripts or sources, whose forms differ. "
            f"Write one of these in place of {code}: {offer}."
        )
    log.info(f"Reading {main}. In place of {code} you can write {offer}.")
    return tuple(varieties[main])


def _varieties(folder: Path, code: str) -> dict[str, list[Path]]:
    """The inflection files, by the dialect or script that their names show. Those that show none are `CODE-main`."""
    varieties: dict[str, list[Path]] = {}
    for file in sorted(folder.rglob(f"{code}*")):
        first, *words = re.split("[-_.]", file.name.lower())
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if first != code or hidden or _NOT_INFLECTION.intersection(words) or not file.is_file():
            continue
        name = _PART.sub("", file.name.lower().partition(".")[0])
        if file.suffix in ARCHIVES and file.with_suffix("").is_file():  # as ces.xz: another source and licence
            name += "-large"
        elif name == code:
            name += "-main" if file.parent == folder else f"-{file.parent.name.lower()}"
        varieties.setdefault(name, []).append(file)
    return varieties


def _folder(code: str) -> Path:
    """The repository's files: in the mirror if one is set and has them, else in the package's cache."""
    if mirror() and (copies := sorted(Path(mirror()).expanduser().glob(f"unimorph/{code}/*/"))):
        return copies[0]
    import unimorph

    folder = Path(unimorph.UNIMORPH_DIR) / code
    with one_at_a_time(folder):  # or a second worker would read half a clone
        if any(folder.glob("*")):
            return folder
        if mirror():
            raise ReinflectError(
                f"The mirror has no copy of unimorph/{code}. Unset REINFLECT_MIRROR to download it, "
                f"or put its files in {folder}."
            )
        os.environ.setdefault("GIT_TERMINAL_PROMPT", "0")  # GitHub asks for a password when a code is wrong
        try:
            unimorph.download_unimorph(code)
        except (OSError, subprocess.SubprocessError) as error:
            raise ReinflectError(
                f"Could not clone https://github.com/unimorph/{code}. Check the code, the network, and that git is "
                "installed."
            ) from error
    return folder
