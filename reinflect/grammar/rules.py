"""The grammar that a model's profile holds. `Changes` are spelling changes, as `rewriting` describes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

Changes = str
Pattern = str
"""A regular expression. An empty one matches nothing."""


class Derived(NamedTuple):
    """A slot whose form is made of another's, as a compound tense is of the participle."""

    base: str
    changes: Changes = ""
    needs: str = ""  # a slot without which the word lacks this one too, as an impersonal verb lacks a first person


class Reflexive(NamedTuple):
    """One series of reflexive pronouns."""

    lemma: Pattern  # of a reflexive lemma; its groups, joined, are the lemma without the pronoun
    citation: str  # the reflexive lemma of the verb `{}`
    pronouns: Mapping[str, Sequence[str]]  # slot: its pronoun, and the name of its placement
    placements: Mapping[str, Changes]  # each makes the form out of `PRONOUN+FORM`


class Attached(NamedTuple):
    """Pronouns or a negation, written together with a verb on one side of it."""

    detach: Changes  # takes one pronoun off
    restore: Changes  # gives the spellings that the verb may have without its pronouns
    hosts: Pattern  # the slots that take them


class WordClass(NamedTuple):
    """Nouns that are known by their shape or by a list, such as acronyms and first names."""

    shape: Pattern  # of the lemma as it was typed
    forms: Mapping[str, Changes]  # by slot; any other slot is answered as for a plain word
    members: str = ""  # if given, only these words belong, in lower case and each between spaces
    yields_to: float = 0  # a dictionary word of the same letters is meant instead, if its frequency is this or more
    gender: str = ""  # if given, a request for another gender is not for this class
    confidence: float = 1
    note: str = ""


@dataclass(frozen=True, kw_only=True)
class Phrases:
    """How the words of a compound or phrase take part in its forms. Patterns are matched in lower case."""

    prefixes: Pattern = ""  # what stays as it is before the head, with its space or hyphen
    links: Pattern = ""  # a word between agreeing adjectives
    invariable: Pattern = ""  # the start of words that never agree
    agreeing: Pattern = ""  # a noun that agrees with a head before it
    apart: Pattern = ""  # a noun that does not, though it may name a person as the head does
    leading: Pattern = ""  # the lemma of an adjective that is usual before its noun
    shortened: Changes = ""  # of an adjective before its noun
    adjective_lemma: Changes = ""  # of an unknown word after the head, with no form if it is unlike an adjective
    gender: Changes = ""  # makes the likely gender out of an unknown head
    adjectives: Mapping[str, str] = field(default_factory=dict)  # noun slot: adjective slot, with `{}` for the gender
    later: Mapping[str, str] = field(
        default_factory=dict
    )  # a slot of the first word: that of the others, if it differs
    articled: Mapping[str, str] = field(default_factory=dict)  # slot: the same for a head whose lemma has its article
    complement: str = ""  # the slot of an adjective after a reflexive verb in the plural


@dataclass(frozen=True, kw_only=True)
class Rules:
    slots: Mapping[str, Sequence[str]]  # by part of speech, with the citation form's first
    derived: Mapping[str, Derived] = field(default_factory=dict)
    particle: Pattern = ""  # what people type before a verb's lemma
    reflexives: Sequence[Reflexive] = ()
    classes: Sequence[WordClass] = ()  # the first that fits applies
    feminine: Changes = ""  # of an unknown noun, with no form if it is unlike a person's
    conversions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # tags: another part's slot, and its hint
    phrases: Phrases = field(default_factory=Phrases)
    attached: Sequence[Attached] = ()
    spellings: Changes = ""  # gives today's spelling of a form in an older one
    lemmas: Changes = ""  # gives the lemmas that a form outside the dictionary may have
    headings: Mapping[str, str] = field(default_factory=dict)  # the names of bundles in a table

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        nested = {
            "derived": {slot: Derived(*rule) for slot, rule in stored.get("derived", {}).items()},
            "reflexives": [Reflexive(*series) for series in stored.get("reflexives", ())],
            "attached": [Attached(*side) for side in stored.get("attached", ())],
            "classes": [WordClass(*kind) for kind in stored.get("classes", ())],
            "phrases": Phrases(**stored.get("phrases", {})),
        }
        return cls(**{**stored, **nested})
