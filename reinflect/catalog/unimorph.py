"""Any UniMorph language as a task. The `unimorph` package downloads it; its pandas parser is never used."""

import os
import re
import subprocess
from pathlib import Path

from reinflect.catalog.languages import language_code
from reinflect.catalog.sources import Remote, mirror, pins
from reinflect.catalog.task import Task
from reinflect.core.errors import ReinflectError


def unimorph_task(language: str) -> Task:
    code = language_code(language.lower())
    if not re.fullmatch("[a-z]{3,4}", code):
        raise ReinflectError(f"unimorph/ takes one ISO 639-3 code, as in unimorph/cat, not {language!r}.")
    return Task(
        name=f"unimorph/{code}",
        language=code,
        description="A whole UniMorph language, split by lemma.",
        credit=f"The UniMorph project and the authors named at https://github.com/unimorph/{code}",
        licence="Stated in that repository; most languages are CC BY-SA 3.0",
        reader="unimorph",
        files={},  # which files a language has is known only once it is downloaded
    )


def language_files(code: str) -> tuple[Path | Remote, ...]:
    """The language's inflection files: from the mirror if one is set and has them, else in the package's cache."""
    if mirror() and pins(f"unimorph/{code}")[0]:
        return (Remote(f"unimorph/{code}", code),)
    if mirror() and (copies := sorted(Path(mirror()).expanduser().glob(f"unimorph/{code}/*/{code}"))):
        return (copies[0],)
    import unimorph

    folder = Path(unimorph.UNIMORPH_DIR) / code
    if not any(folder.glob("*")):
        if mirror():
            raise ReinflectError(
                f"The mirror has no copy of unimorph/{code}. Unset REINFLECT_MIRROR to download it, "
                f"or put its file at {folder / code}."
            )
        os.environ.setdefault("GIT_TERMINAL_PROMPT", "0")  # GitHub asks for a password when a code is wrong
        try:
            unimorph.download_unimorph(code)
        except (OSError, subprocess.SubprocessError) as error:
            raise ReinflectError(
                f"Could not clone https://github.com/unimorph/{code}. Check the code, the network, and that git is "
                "installed."
            ) from error
    for pattern in (code, f"{code}.[0-9]", f"{code}.part[0-9]", f"{code}.xz"):
        if files := sorted(folder.glob(pattern)):
            return tuple(files)
    held = ", ".join(sorted(file.name for file in folder.glob("[!.]*"))) or "nothing"
    raise ReinflectError(f"{folder} has no inflection file named {code}; it holds {held}. Delete it to clone again.")
