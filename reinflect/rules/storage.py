"""The baselines' model files: safetensors, with everything but the arrays as JSON in the metadata."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from reinflect.errors import ReinflectError
from reinflect.files import atomic

FORMAT = 1


def write_model(path: Path, system: str, content: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Write a system's JSON-ready content and its arrays, atomically."""
    metadata = {"system": system, "format": str(FORMAT), "content": json.dumps(content, ensure_ascii=False)}
    with atomic(path) as partial:
        partial.write_bytes(save(dict(arrays), metadata=metadata))


@contextmanager
def read_model(path: Path, system: str) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """Yield the content and the arrays. If the block finds a part missing or malformed, the file is refused."""
    try:
        with safe_open(path, framework="numpy") as file:
            header = file.metadata()
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118, it is not a dict
        if int(header["format"]) > FORMAT:
            raise ReinflectError(
                f"{path} has format {header['format']}, and this version reads up to {FORMAT}; upgrade reinflect."
            )
        if header["system"] != system:
            raise ReinflectError(f"{path} is a model of the system {header['system']}, not of {system}.")
        yield json.loads(header["content"]), arrays
    except ReinflectError:
        raise
    except OSError as error:
        raise ReinflectError(f"Cannot read {path}: {error}") from error
    except (SafetensorError, LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise ReinflectError(f"{path} is not a model of the system {system}, or it is damaged.") from error
