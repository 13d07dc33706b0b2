"""The Spanish training data: lemmas and stem changes from Wiktionary's tables, filled in by the labelling rules."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from ready_models import spanish_nouns as nouns
from ready_models import spanish_verbs as verbs
from ready_models.lexicon import Entry, Lexicon, labels, tense
from ready_models.spanish_syllables import syllables
from reinflect.api.profile import Particle, Profile
from reinflect.catalog.tasks import find_tasks
from reinflect.core.rows import Row
from reinflect.core.tags import features

SOURCES = [
    "spanish/verbs",
    "sigmorphon2016/spanish",
    "conll2017/spanish/high",
    "conll2018/spanish/high",
    "sigmorphon2021/spa",
]
_WORD = re.compile("[a-záéíóúüñ]{2,}")
_VERB_SLOTS = [slot for slots in verbs.TENSES.values() for slot in slots]
_SPLICES = 15_000


def lexicon() -> Lexicon:
    loaded = [task.load() for task in find_tasks(SOURCES)]
    rows = [row for data in loaded for row in (*data.dataset.train, *data.dataset.dev, *data.test)]
    rows = [row for row in rows if _WORD.fullmatch(row.lemma)]
    entries = [*_verbs(rows), *_nouns(rows)]
    written = labels("spa-nouns")["other_words"].split()
    words = [form for entry in entries for forms in entry.cells.values() for form in forms] + written
    return Lexicon(
        entries=entries,
        words=list(dict.fromkeys(words + _splices(entries))),
        hyphenate=lambda word: "-".join(syllables(word)),
        written=written,
        profile=profile(),
    )


def profile() -> Profile:
    subjunctive = verbs.TENSES["subjunctive"]
    negative = tense("V;NEG;IMP;{}")
    built = {negative[person]: ["no ", subjunctive[person]] for person in range(1, 6)}
    built |= {tense("V;POS;IMP;{}")[person]: ["", subjunctive[person]] for person in (2, 3, 5)}
    return Profile(
        language="spa",
        closed=True,
        slots=[*_VERB_SLOTS, *negative[1:], *nouns.NOUN_SLOTS, *nouns.ADJECTIVE_SLOTS],
        hints={"N": ["MASC", "FEM"]},
        variants=[list(pair) for pair in zip(verbs.TENSES["past_ra"], verbs.TENSES["past_se"], strict=True)],
        built=built,
        particles=[Particle(part="V", suffix="rse", replacement="r", refusal="attached pronouns are not covered")],
        endings={"V": ["ar", "er", "ir", "ír"]},
        vowels="aáeéiíoóuúü",
    )


def _verbs(rows: list[Row]) -> Iterator[Entry]:
    """A verb whose attested forms leave its stem change open is left out."""
    slots = {features(slot): slot for slot in _VERB_SLOTS}
    attested: dict[str, dict[str, set[str]]] = {lemma: defaultdict(set) for lemma in verbs.listed_verbs()}
    for lemma, form, tags in rows:
        slot = slots.get(features(tags))
        if slot and re.fullmatch(".+[aeií]r(se)?", lemma) and (" " in form or not lemma.endswith("se")):
            attested.setdefault(lemma.removesuffix("se"), defaultdict(set))[slot].add(form.split()[-1])
    common = labels("spa-verbs")["common"].split()
    for lemma, forms in sorted(attested.items()):
        if (change := verbs.fitting_change(lemma, forms)) is not None:
            yield Entry(lemma, "V", verbs.conjugate(lemma, change), common=lemma in common)


def _nouns(rows: list[Row]) -> Iterator[Entry]:
    """Only the lemmas come from the 2016 files, whose forms have slips such as `saluzados` for `saludazos`."""
    written = labels("spa-nouns")
    for part, listed, hard, decline in (
        ("N", "nouns", "plurals", nouns.noun),
        ("ADJ", "adjectives", "feminines", nouns.adjective),
    ):
        common = {*written[listed].split(), *nouns.written(hard)}
        lemmas = {row.lemma for row in rows if f"pos={part}" in features(row.tags)}
        for lemma in sorted(common | lemmas | (_genderless(rows) if part == "ADJ" else set())):
            yield Entry(lemma, part, decline(lemma), common=lemma in common)


def _genderless(rows: list[Row]) -> set[str]:
    """Adjectives with one form for both genders, which the 2016 files lack, derived from their nouns and verbs."""
    lemmas = {part: sorted({row.lemma for row in rows if f"pos={part}" in features(row.tags)}) for part in ("N", "V")}
    derived = {lemma for lemma in lemmas["N"] if re.search("...(nte|ense|ista|ble|al|ar|il|cida|ata)$", lemma)}
    for part, step, pattern, endings in (
        ("N", 2, "ismo$", ["ista"]),
        ("N", 4, "ón$(?<=[cs]ión)", ["onal"]),
        ("N", 2, "(?<=ul)[ao]$", ["ar"]),
        ("N", 3, "(?<=nt|ur|ic|ri)[ao]$", ["al"]),
        ("V", 12, "ar$", ["able", "ante"]),
        ("V", 5, "(?<=[^aeiou])[ei]r$", ["ible", "ente"]),
    ):
        bases = [re.sub(pattern, "", lemma) for lemma in lemmas[part] if re.search(pattern, lemma)]
        derived |= {base + ending for base in bases[::step] for ending in endings}
    return derived


def _splices(entries: list[Entry]) -> list[str]:
    """Made-up words, each one lemma's start and another's end, which bring rare letters together."""
    draw = random.Random(1)
    lemmas = [entry.lemma for entry in entries if len(entry.lemma) > 4]
    pairs = (draw.sample(lemmas, 2) for _ in range(_SPLICES))
    return [start[: draw.randint(2, 5)] + end[-draw.randint(3, 7) :] for start, end in pairs]
