"""Our model's file: weights, configuration, vocabulary and known forms. Format 1 lacks what has a default."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from reinflect import __version__
from reinflect.core import model_file
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.decoding.hyphenator import Hyphenator
from reinflect.neural.decoding.inflector import Inflector
from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.shapes import Shape
from reinflect.neural.inputs.vocabulary import Vocabulary

FORMAT = 2
_CONTENTS = "contents"  # a tensor of JSON bytes, since safetensors limits the size of its header


def _checksum(tensors: dict[str, np.ndarray]) -> int:
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(
            np.ascontiguousarray(tensors[name]).data, zlib.crc32(f"{name}{tensors[name].shape}".encode(), total)
        )
    return total


def _describe(part: str, members: Sequence[Member], tensors: dict[str, np.ndarray]) -> dict[str, Any]:
    for number, member in enumerate(members):
        tensors |= {f"{part}/{number}/{name}": array for name, array in member.weights.items()}
    return {
        "vocabulary": asdict(members[0].vocabulary),
        "shape": members[0].shape._asdict(),
        "mirrored": [member.mirrored for member in members],
    }


def _members(part: str, described: dict[str, Any], tensors: dict[str, np.ndarray]) -> list[Member]:
    vocabulary, shape = Vocabulary(**described["vocabulary"]), Shape(**described["shape"])
    members = []
    for number, mirrored in enumerate(described["mirrored"]):
        prefix = f"{part}/{number}/"
        weights = {name.removeprefix(prefix): array for name, array in tensors.items() if name.startswith(prefix)}
        members.append(Member(vocabulary, shape, weights, mirrored))
    return members


def write(
    path: Path, inflector: Inflector | None, hyphenator: Hyphenator | None, known: Sequence[Row], **notes: Any
) -> None:
    """`notes` are stored as JSON."""
    tensors: dict[str, np.ndarray] = {}
    contents: dict[str, Any] = {"known": list(zip(*known, strict=True)), "notes": notes}
    if inflector:
        contents["inflector"] = _describe("inflector", inflector.members, tensors)
        contents["inflector"] |= {"growth": inflector.growth, "calibration": asdict(inflector.calibration)}
    if hyphenator:
        contents["hyphenator"] = _describe("hyphenator", hyphenator.members, tensors)
        if hyphenator.scout:
            contents["scout"] = _describe("scout", [hyphenator.scout], tensors) | {"sure": hyphenator.sure}
    text = json.dumps(contents, ensure_ascii=False, separators=(",", ":"))
    tensors[_CONTENTS] = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    header = {"format": FORMAT, "version": __version__, "checksum": _checksum(tensors)}
    model_file.write(path, tensors, {"reinflect": json.dumps(header)})


def read(path: Path) -> dict[str, Any]:
    """The arguments of `write`."""
    with model_file.opened(path) as stored:
        header = json.loads(stored.header["reinflect"])
        tensors = stored.arrays(header["format"], FORMAT, header["version"])
        if _checksum(tensors) != header["checksum"]:
            raise ReinflectError(f"{path} is damaged: its checksum does not match.")
        contents = json.loads(tensors[_CONTENTS].tobytes())
        inflector = hyphenator = None
        if described := contents.get("inflector"):
            members = _members("inflector", described, tensors)
            inflector = Inflector(members, described["growth"], Calibration(**described["calibration"]))
        if described := contents.get("hyphenator"):
            hyphenator = Hyphenator(_members("hyphenator", described, tensors))
            if described := contents.get("scout"):
                hyphenator = replace(hyphenator, scout=_members("scout", described, tensors)[0], sure=described["sure"])
        known = list(map(Row._make, zip(*contents["known"], strict=True)))
        return {"inflector": inflector, "hyphenator": hyphenator, "known": known, **contents["notes"]}
