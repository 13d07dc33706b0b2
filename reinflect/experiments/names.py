"""The names of systems and variants, as results store them and as folders bear them."""

import re
from pathlib import Path

from reinflect.experiments.results import digest

_LONGEST_PART = 60


def safe_part(text: str) -> str:
    """Text as part of a folder's name. If it had to change, a digest keeps it apart from similar texts."""
    safe = re.sub(r"[^\w.=-]+", "-", text)[:_LONGEST_PART].strip(".-")
    return text if safe == text else f"{safe}-{digest(text)[:4]}".lstrip("-")


def one_spelling(system: str) -> str:
    """`./my.py:Net` and `my.py:Net` are one system. A path is relative if it lies under the working folder."""
    path, rest = _file_of(system)
    if not path:
        return system
    path, here = path.resolve(), Path.cwd().resolve()
    if path.is_relative_to(here):
        path = path.relative_to(here)
    return path.as_posix() + rest


def _file_of(system: str) -> tuple[Path | None, str]:
    """The file in a system's name, if it has one, and what follows it: `my.py:Net` gives `my.py` and `:Net`."""
    match = re.fullmatch(r"(.+\.(?:py|toml))(:\w+)?", system, re.IGNORECASE)
    if not match or (match[1].lower().endswith(".py") and not match[2]):
        return None, system
    return Path(match[1]), match[2] or ""


def system_folder(system: str) -> str:
    """`nets/my.py:Net` is `nets.my.Net`, `package:Net` is `package.Net`, and `yoyodyne.toml` is `yoyodyne`."""
    path, rest = _file_of(system)
    if path:
        parents = () if path.is_absolute() else path.parent.parts
        rest = ".".join([*parents, path.stem]) + rest
    return rest.replace(":", ".")
