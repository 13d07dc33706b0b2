"""What a model file says about its language beyond the weights. It is all data: no language has code of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from reinflect.core.errors import ReinflectError

FORMAT = 2


@dataclass(frozen=True, kw_only=True)
class Particle:
    """Something that people type with a lemma of one part of speech, and that is no part of the lemma.

    `Particle(part="V", prefix="a ")` reads `a purta` as `purta`. `Particle(part="V", suffix="rse", replacement="r",
    refusal="attached pronouns are not covered")` refuses `lavarse`, and names `lavar` as the lemma to use.
    """

    part: str
    prefix: str = ""
    suffix: str = ""
    replacement: str = ""  # takes the suffix's place
    refusal: str = ""


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Every field may be left out. Words are in NFC and lower case, and a slot is spelled exactly as in `slots`."""

    language: str = ""  # ISO 639-3
    closed: bool = False  # `slots` is all that exists, so every command refuses any other bundle
    capitals: bool = False  # the training words had capitals, so a word is not put in lower case for the network
    slots: list[str] = field(default_factory=list)  # the real bundles in table order, part of speech first, no hints
    hints: dict[str, list[str]] = field(default_factory=dict)  # part of speech: features of which one may be added
    variants: list[list[str]] = field(default_factory=list)  # groups of slots whose forms are interchangeable
    built: dict[str, list[str]] = field(default_factory=dict)  # slot: [a prefix, the slot whose form follows it]
    letters: dict[str, str] = field(default_factory=dict)  # a letter as people type it: the letter meant
    particles: list[Particle] = field(default_factory=list)  # the first that matches applies
    endings: dict[str, list[str]] = field(default_factory=dict)  # part of speech: the only endings its lemmas have
    inherent: dict[str, list[str]] = field(default_factory=dict)  # `Degree=Cmp`: the lemmas that have it in any form
    syllables: list[str] = field(default_factory=list)  # `hy-phen-at-ed` words that the network gets wrong
    vowels: str = ""  # a line is not broken between two of these, though a syllable may end there
    evidence: list[str] = field(default_factory=list)  # the tags of a sheet's class, gender, stem and root columns
    colliding: list[str] = field(default_factory=list)  # slots under which the source files forms of several slots
    grammar: dict[str, Any] = field(default_factory=dict)  # the data of `reinflect.grammar`, as JSON
    card: dict[str, object] = field(default_factory=dict)  # sources, credits, licences and figures

    @property
    def slot_particles(self) -> dict[str, str]:
        """The slots whose word occurs only after a particle, such as `să poarte`, with that particle."""
        own = {slot: prefix for slot, (prefix, base) in self.built.items() if base == slot}
        return {slot: prefix for slot, (prefix, base) in self.built.items() if own.get(base) == prefix}

    def base(self, slot: str) -> Sequence[str]:
        """The prefix that a slot adds, and the slot that it adds it to."""
        return self.built.get(slot) or ("", slot)

    def to_json(self) -> dict[str, object]:
        return {"format": FORMAT, **asdict(self)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        values = dict(stored)
        version = values.pop("format", FORMAT)
        if version > FORMAT:
            raise ReinflectError(
                f"its language profile has format {version}, and this release reads up to {FORMAT}. Upgrade reinflect."
            )
        values["particles"] = [Particle(**particle) for particle in values.get("particles", ())]
        return cls(**values)
