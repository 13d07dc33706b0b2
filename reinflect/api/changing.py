"""From one form of a word to another, which differs in some features."""

from collections.abc import Callable
from typing import NamedTuple

from reinflect.api.answers import Analysis, Answer
from reinflect.api.batch import Batch, Query
from reinflect.api.inflection import Inflector
from reinflect.api.matching import NOT_FINITE, UNMARKED, conflicts, dimension, omitted, overlaps
from reinflect.api.slots import Bundle, Slots
from reinflect.core.errors import ReinflectError
from reinflect.core.tags import features
from reinflect.dictionary.words import part_of
from reinflect.formats.conllu import convert, is_universal

_RIVAL_SHARE = 0.1  # of the readings, above which one that gives another form is named
_OTHER_MOOD = 0.001  # what a reading counts for if it can take the new features only in another mood


class Change(NamedTuple):
    """Features that replace those of a form."""

    part: str  # the form's part of speech, if the user named it
    required: frozenset[str]
    implied: frozenset[str] = frozenset()  # a slot may leave these out
    token: bool = False


def changed_form(inflector: Inflector, form: str, tags: str, analyze: Callable[[str, str], list[Analysis]]) -> Answer:
    """By the likeliest reading that can take the features. Where other readings give other forms, a note names them."""
    change = _parsed(inflector.slots, tags)
    readings = analyze(form, change.part)
    if not readings:
        raise ReinflectError(f"The model finds no lemma for {form!r}{change.part and f' as {change.part}'}.")
    if all(reading.source == "grammar" for reading in readings):  # a new form would lose its pronouns
        raise ReinflectError(f"{form!r} is more than one word's form; inflect its lemma {readings[0].lemma!r}.")
    shares: dict[Query, float] = {}
    for lemma, own_tags, share, source in readings:
        if source != "grammar" and (bundle := _changed_slot(inflector, own_tags, change)):
            query = Query(lemma, bundle)
            if _loses_its_mood(own_tags, bundle.slot, change):
                share *= _OTHER_MOOD
            shares[query] = shares.get(query, 0) + share
    if not shares:
        raise ReinflectError(f"{form!r} is {readings[0].tags} of {readings[0].lemma!r}, which has no {tags}.")
    queries = sorted(shares, key=lambda query: -shares[query])
    answers = Batch(inflector).answers(queries)
    usable = [(answer, shares[query]) for answer, query in zip(answers, queries, strict=True) if answer.form]
    if not usable:
        raise ReinflectError(answers[0].error or f"{answers[0].lemma!r} has no form for {answers[0].tags}.")
    best, total = usable[0][0], sum(share for _, share in usable)
    best.confidence *= sum(share for answer, share in usable if answer.form == best.form) / total
    rivals = {own.form: own for own, share in usable if own.form != best.form and share > _RIVAL_SHARE * total}
    if rivals:
        others = ", ".join(f"{answer.form} ({answer.lemma}, {answer.tags})" for answer in rivals.values())
        best.note = f"{form!r} has other readings, which give {others}."
    return best


def _loses_its_mood(tags: str, slot: str, change: Change) -> bool:
    """`come` as a command has a negative, and as a statement it has none."""
    lost = {dimension(feature) for feature in features(tags) - features(slot)}
    return "mood" in lost and not {"mood", "finiteness"} & set(map(dimension, change.required))


def _parsed(slots: Slots, tags: str) -> Change:
    if not isinstance(tags, str) or not features(tags):
        raise ReinflectError("Give the features to change, such as SG or 'PST;3'.")
    if is_universal(tags) and tags not in slots.features:
        stated = convert(f"VERB|{tags}") if "=" in tags.partition("|")[0] else convert(tags)  # a verb drops none
        part = "" if "=" in tags.partition("|")[0] else stated.part
        genders = frozenset(feature for feature in stated.implied if dimension(feature) == "gender")
        return Change(part, stated.required | genders, stated.implied - genders, token=True)
    spelled = slots.spelled_features(tags)
    parts = {feature for feature in spelled if feature == part_of(feature)}
    return Change(min(parts, default=""), spelled - parts)


def _changed_slot(inflector: Inflector, tags: str, change: Change) -> Bundle | None:
    """The slot that has the new features and differs least from `tags`, if that part of speech has one."""
    part = part_of(tags)
    hints = frozenset(inflector.profile.hints.get(part, ()))
    hint = min(change.required & hints or features(tags) & hints, default="")
    old, needed = features(tags) - hints, change.required - hints

    def distance(slot: str) -> tuple[int, int, int, int]:
        """A plain past is the perfective one."""
        offered = features(slot)
        added = offered - old - needed - change.implied
        contradicted = sum(conflicts(feature, offered) for feature in change.implied)
        return contradicted, len(old - offered), len(omitted(UNMARKED | {"PFV"}, added)), len(added)

    unasked = NOT_FINITE - old - needed  # a gender alone does not turn a verb into its participle
    own = (slot for slot in inflector.slots if part_of(slot) == part and not features(slot) & unasked)
    fitting = [slot for slot in own if all(overlaps(feature, features(slot)) for feature in needed)]
    return Bundle(min(fitting, key=distance), hint, change.token and not change.required & hints) if fitting else None
