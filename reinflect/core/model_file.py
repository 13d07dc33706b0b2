"""The container of every system's model: a safetensors file, with text in its header. Nothing is unpickled."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError, safe_open

from reinflect import __version__
from reinflect.core.errors import ReinflectError
from reinflect.core.files import atomic


class Stored(NamedTuple):
    """An open model file."""

    path: Path
    header: Mapping[str, str]
    file: Any

    def arrays(self, found: int, supported: int, writer: str = "") -> dict[str, Any]:
        """All its arrays, if the format that it states is a supported one. `writer` is the version that wrote it."""
        if found > supported:
            raise ReinflectError(
                f"{self.path} has format {found}{writer and f', written by reinflect {writer}'}. "
                f"This is reinflect {__version__}, which reads up to format {supported}; upgrade it."
            )
        return {name: self.file.get_tensor(name) for name in self.file.keys()}  # noqa: SIM118 (not a mapping)


def write(path: Path, arrays: Mapping[str, Any], header: dict[str, str]) -> None:
    from safetensors.numpy import save

    with atomic(path) as partial:
        partial.write_bytes(save(dict(arrays), header))


@contextmanager
def opened(path: Path) -> Iterator[Stored]:
    """If the block finds a part missing or malformed, the file is refused."""
    try:
        with safe_open(path, "numpy") as file:
            yield Stored(path, file.metadata() or {}, file)
    except ReinflectError:
        raise
    except OSError as error:
        raise ReinflectError(f"Cannot read {path}: {error}") from error
    except (SafetensorError, LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise ReinflectError(f"{path} is not a model file, or it is damaged.") from error
