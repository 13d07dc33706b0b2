"""A lemma's whole table, and the part of speech that it is of."""

from collections.abc import Callable, Sequence

from reinflect.api.answers import Table
from reinflect.api.batch import Batch
from reinflect.api.inflection import Inflector
from reinflect.api.listing import Listing
from reinflect.core.errors import ReinflectError
from reinflect.core.evidence import evidence_column
from reinflect.dictionary.words import part_of

GuessPart = Callable[[str, Sequence[str]], str]


def whole_table(inflector: Inflector, lemma: str, pos: str, given: Listing, guess_part: GuessPart) -> Table:
    bundles = inflector.slots.having(pos)
    if not bundles:
        raise ReinflectError("This model lists no slots, so it needs the tags of one form.")
    typed = inflector.spelling.typed(lemma)
    parts = list(dict.fromkeys(part_of(bundle.slot) for bundle in bundles))
    part = parts[0] if len(parts) == 1 else _part_of_lemma(inflector, typed, parts, given, guess_part)
    answers = inflector.answer([(typed, bundle.tags) for bundle in bundles if part_of(bundle.slot) == part], given)
    if all(answer.error for answer in answers):
        raise ReinflectError(answers[0].error)
    headings = inflector.profile.grammar.get("headings")
    return Table(inflector.spelling.lemma(typed, part).typed, answers, inflector.slots, headings)


def _part_of_lemma(inflector: Inflector, typed: str, parts: Sequence[str], given: Listing, guess: GuessPart) -> str:
    """What the user's forms, a particle, the dictionary or the grammar show, and else what the letters suggest."""
    lemma = inflector.spelling.lemma(typed, None)
    listed = [own.bundle.slot for own in (*given.of(lemma), *inflector.overrides.of(lemma))]
    entries = sorted(inflector.entries(typed), key=lambda entry: -entry.frequency)
    shown = [part_of(slot) for slot in listed if not evidence_column(slot)]
    shown += [lemma.part] if lemma.part else []
    if inflector.grammar and not (entries and typed.islower()):  # `Ana` is a noun, whatever `ana` is
        shown += inflector.grammar.parts(typed, Batch(inflector))
    shown += [entry.pos for entry in entries]
    if inflector.profile.closed:  # so that the refusal of an inflected form names its lemma
        key = inflector.spelling.key(typed)
        for spelling in inflector.dictionary.lemmas_like(key) if not shown else ():
            shown += [entry.pos for entry in inflector.dictionary.entries(spelling)]
        if inflector.contents.source == "dictionary":
            shown += [part_of(tags) for _, tags, _ in inflector.dictionary.readings(key)]
    if fitting := [part for part in shown if part in parts]:
        return fitting[0]
    if entries and inflector.profile.closed:
        raise ReinflectError(f"{typed!r} is known as {entries[0].pos}, which this model has no table for.")
    possible = [part for part in parts if inflector.doubts.has_an_ending_of(lemma.plain, part)] or parts[:1]
    return possible[0] if len(possible) == 1 else guess(inflector.spelling.key(typed), possible)
