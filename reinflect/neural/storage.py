"""An ensemble's file: weights, configs, vocabulary and known forms. Earlier formats lack what has a default."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from reinflect import __version__
from reinflect.core import model_file
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.neural.architectures.config import BUILT_IN, Config
from reinflect.neural.decoding.calibration import Calibration
from reinflect.neural.decoding.ensemble import Ensemble
from reinflect.neural.decoding.hyphenator import HyphenationEnsemble
from reinflect.neural.decoding.member import Member
from reinflect.neural.inputs.vocabulary import Vocabulary
from reinflect.rules.settled import SettledEndings
from reinflect.rules.word_list import WordList
from reinflect.system import DEFAULT_SYSTEM

FORMAT = 3
_CONTENTS = "contents"  # a tensor of JSON bytes, since safetensors limits the size of its header
_FIRST_PASS = "scout"  # that network's name in the file

Tensors = dict[str, np.ndarray]


class Contents(NamedTuple):
    inflector: Ensemble | None
    hyphenator: HyphenationEnsemble | None
    known: list[Row]
    notes: dict[str, Any]  # JSON


def write(path: Path, contents: Contents) -> None:
    inflector, hyphenator, known, notes = contents
    tensors: Tensors = {}
    parts: dict[str, Any] = {"known": list(zip(*known, strict=True)), "notes": notes}
    if inflector:
        parts["inflector"] = _described("inflector", inflector.members, tensors)
        parts["inflector"] |= {"growth": inflector.growth, "calibration": asdict(inflector.calibration)}
        parts["settled"] = inflector.settled.affixes
        parts["words"] = dict(inflector.words.counts) if inflector.words else {}
    if hyphenator:
        parts["hyphenator"] = _described("hyphenator", hyphenator.members, tensors) | {"sure": hyphenator.sure}
        if hyphenator.first_pass:
            parts[_FIRST_PASS] = _described(_FIRST_PASS, [hyphenator.first_pass], tensors)
    text = json.dumps(parts, ensure_ascii=False, separators=(",", ":"))
    tensors[_CONTENTS] = np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)
    header = {"format": FORMAT, "version": __version__}
    names = [_public(member.config.architecture) for member in inflector.members] if inflector else [DEFAULT_SYSTEM]
    system = next((name for name in names if name not in BUILT_IN), names[0])
    model_file.write(path, tensors, {"reinflect": json.dumps(header), "system": system})


def _public(architecture: str) -> str:
    """A file names a user's class, and never the place of its code."""
    return f"file:{architecture.rpartition(':')[2]}" if ":" in architecture else architecture


def _described(part: str, members: Sequence[Member], tensors: Tensors) -> dict[str, Any]:
    for number, member in enumerate(members):
        tensors |= {f"{part}/{number}/{name}": array for name, array in member.weights.items()}
    configs = [member.config._replace(architecture=_public(member.config.architecture)) for member in members]
    return {
        "vocabulary": asdict(members[0].vocabulary),
        "configs": [config._asdict() for config in configs],
        "mirrored": [member.mirrored for member in members],
        "helped": [number for number, member in enumerate(members) if member.helped],
    }


def read(path: Path, adopt: Callable[[Member], Member]) -> Contents:
    """`adopt` gives a member whose architecture is not built in the one that the user named, or refuses it."""
    with model_file.opened(path) as stored:
        header = json.loads(stored.header["reinflect"])
        tensors = stored.arrays(header["format"], FORMAT, header["version"])
        if header["format"] < 3 and _checksum(tensors) != header["checksum"]:
            raise ReinflectError(f"{path} is damaged: its checksum does not match.")
        parts = json.loads(tensors[_CONTENTS].tobytes())
        inflector = hyphenator = None
        if described := parts.get("inflector"):
            members = _members("inflector", parts, tensors, "transducer")
            members = [member if member.config.architecture in BUILT_IN else adopt(member) for member in members]
            words = WordList(parts["words"]) if parts.get("words") else None
            settled = SettledEndings(parts.get("settled", {}))
            inflector = Ensemble(members, described["growth"], Calibration(**described["calibration"]), words, settled)
        if described := parts.get("hyphenator"):
            first_pass = _members(_FIRST_PASS, parts, tensors, "hyphenation")[0] if _FIRST_PASS in parts else None
            sure = described.get("sure") or parts.get(_FIRST_PASS, {}).get("sure", HyphenationEnsemble.sure)
            hyphenator = HyphenationEnsemble(_members("hyphenator", parts, tensors, "hyphenation"), first_pass, sure)
            if any(
                member and member.config.architecture != "hyphenation" for member in (*hyphenator.members, first_pass)
            ):
                raise ValueError("Only an inflector can have another architecture.")
        return Contents(inflector, hyphenator, list(map(Row._make, zip(*parts["known"], strict=True))), parts["notes"])


def _members(part: str, parts: dict[str, Any], tensors: Tensors, unnamed: str) -> list[Member]:
    """Before format 3, all members had one `shape`, and the architecture `unnamed`."""
    described = parts[part]
    vocabulary, members = Vocabulary(**described["vocabulary"]), []
    for number, mirrored in enumerate(described["mirrored"]):
        config = (
            Config(unnamed, **described["shape"]) if "shape" in described else Config(**described["configs"][number])
        )
        prefix = f"{part}/{number}/"
        weights = {name.removeprefix(prefix): array for name, array in tensors.items() if name.startswith(prefix)}
        members.append(Member(vocabulary, config, weights, mirrored, number in described.get("helped", ())))
    return members


def _checksum(tensors: Tensors) -> int:
    """That of formats 1 and 2. Now the container has one."""
    total = 0
    for name in sorted(tensors):
        total = zlib.crc32(f"{name}{tensors[name].shape}".encode(), total)
        total = zlib.crc32(np.ascontiguousarray(tensors[name]).data, total)
    return total
