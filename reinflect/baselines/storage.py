"""The baselines' model files: safetensors, with everything but the arrays as JSON in the metadata."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from reinflect.core import model_file
from reinflect.core.errors import ReinflectError

FORMAT = 1


def write_model(path: Path, system: str, content: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
    """Write a system's JSON-ready content and its arrays, atomically."""
    header = {"system": system, "format": str(FORMAT), "content": json.dumps(content, ensure_ascii=False)}
    model_file.write(path, arrays, header)


@contextmanager
def read_model(path: Path, system: str) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """Yield the content and the arrays. If the block finds a part missing or malformed, the file is refused."""
    with model_file.opened(path) as stored:
        arrays = stored.arrays(int(stored.header["format"]), FORMAT)
        if stored.header["system"] != system:
            raise ReinflectError(f"{path} is a model of the system {stored.header['system']}, not of {system}.")
        yield json.loads(stored.header["content"]), arrays
