"""Morfologik dictionaries: byte automata, in the formats FSA5 and CFSA2, that accept `form SEP code SEP tag`."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reinflect.catalog.columns import lines
from reinflect.core.errors import ReinflectError

MAX_ENTRY_BYTES = 1000
MAX_STEPS = 20_000_000  # arcs followed; with the limit above, it stops the walk of a damaged automaton
_STEPS_A_BYTE = 1000  # and this stops that of a small one at once


class Entry(NamedTuple):
    form: str
    lemma: str
    tag: str


class _Arc(NamedTuple):
    label: bytes
    accepting: bool
    target: int  # a node's address, or 0 for none


_Automaton = tuple[int, Callable[[int], list[_Arc]]]
"""The root's address, and the arcs of the node at an address."""


def entries(dictionary: Path, info: Path) -> list[Entry]:
    """Every entry of a `.dict` file, sorted. `info` is its `.info` file, which gives the separator and encoding."""
    properties = {key.strip(): value.strip() for _, line in lines(info) for key, _, value in [line.partition("=")]}
    content = dictionary.read_bytes()
    formats = {b"\\fsa\x05": _fsa5, b"\\fsa\xc6": _cfsa2}
    if content[:5] not in formats:
        raise ReinflectError(f"{dictionary} is not a Morfologik dictionary of version 5 or 0xC6.")
    try:
        encoding = properties["fsa.dict.encoding"]
        separator = properties["fsa.dict.separator"].encode(encoding)
    except (LookupError, ValueError):
        raise ReinflectError(f"{info} must give fsa.dict.separator and a known fsa.dict.encoding.") from None
    found = []
    try:
        for string in _strings(*formats[content[:5]](content), min(MAX_STEPS, _STEPS_A_BYTE * len(content))):
            form, _, rest = string.partition(separator)
            ending, tag = rest[1:].split(separator, 1)  # the byte that says how much to cut may equal the separator
            lemma = form[: len(form) - (rest[0] - ord("A"))] + ending
            found.append(Entry(form.decode(encoding), lemma.decode(encoding), tag.decode(encoding)))
    except (IndexError, ValueError):
        raise ReinflectError(f"{dictionary} is damaged, or does not match {info}.") from None
    return sorted(found)


def _strings(root: int, read_node: Callable[[int], list[_Arc]], most_steps: int) -> Iterator[bytes]:
    arcs = cache(read_node)

    @cache
    def branches(node: int) -> list[_Arc]:
        """The node's arcs, each run on to the next choice, which saves most of the steps."""
        joined = []
        for label, accepting, target in arcs(node):
            while target and not accepting and len(arcs(target)) == 1 and len(label) <= MAX_ENTRY_BYTES:
                more, accepting, target = arcs(target)[0]
                label += more
            joined.append(_Arc(label, accepting, target))
        return joined

    stack, steps = [(root, b"")], 0
    while stack:
        node, prefix = stack.pop()
        steps += len(branches(node))
        if steps > most_steps or len(prefix) > MAX_ENTRY_BYTES:
            raise ValueError("the automaton does not end")
        for label, accepting, target in branches(node):
            if accepting:
                yield prefix + label
            if target:
                stack.append((target, prefix + label))


def _fsa5(content: bytes) -> _Automaton:
    prefix_size, field_size = divmod(content[7], 16)
    data = content[8:]

    def read_node(node: int) -> list[_Arc]:
        arcs, at, last = [], node + prefix_size, False
        while not last:
            label, flags = data[at : at + 1], data[at + 1]
            end = at + 1 + (1 if flags & 4 else field_size)
            target = end if flags & 4 else int.from_bytes(data[at + 1 : end], "little") >> 3
            arcs.append(_Arc(label, bool(flags & 1), target))
            at, last = end, bool(flags & 2)
        return arcs

    second_node = prefix_size + 1 + field_size  # the first has one arc, which leads nowhere
    return read_node(second_node)[0].target, read_node


def _cfsa2(content: bytes) -> _Automaton:
    labels, data = content[8 : 8 + content[7]], content[8 + content[7] :]

    def read_node(at: int) -> list[_Arc]:
        arcs, flags = [], 0
        while not flags & 0x40:
            flags = data[at]
            index = flags & 0x1F
            label = labels[index] if index else data[at + 1]
            at += 1 if index else 2
            target = None
            if not flags & 0x80:
                target, at = _varint(data, at)
            arcs.append((bytes([label]), bool(flags & 0x20), target))
        return [_Arc(label, accepting, at if target is None else target) for label, accepting, target in arcs]

    return read_node(0)[0].target, read_node


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A 7-bit little-endian number, and the address after it."""
    value = 0
    for size, byte in enumerate(data[at : at + 5]):
        value |= (byte & 0x7F) << 7 * size
        if byte < 0x80:
            return value, at + size + 1
    raise ValueError("an address does not end")
