"""The Romanian words: LanguageTool's lexicon, mended and filled in by the labelling rules."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cache

from ready_models import grammars, sources
from ready_models import romanian_nouns as nouns
from ready_models import romanian_verbs as verbs
from ready_models.lexicon import Entry, Lexicon, labels, usual_lemmas, variants, written_tables
from ready_models.romanian_syllables import syllables
from reinflect.api.profile import Particle, Profile
from reinflect.catalog.loading import split
from reinflect.core.rows import Row
from reinflect.core.tables import bare_letters
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.rules import Rules

_WORD = re.compile("[a-zăâîșț]{2,}")
_LEMMA = re.compile("[a-zăâîșțé]{2,}(-[a-zăâîșț]+)*")
_Listed = dict[str, dict[str, list[str]]]  # lemma: tag without its first and last letter: forms, the commonest first
_UNINFLECTED = {"P": "ADP", "C": "CONJ", "D": "DET", "N": "PRO", "G": "ADV", "M": "NUM", "F": "PART"}
_PERSON = re.compile("..(ist|tor|sor|log|graf|ant|ent|ian|ean|ier|nic|ez|giu|man|fil|crat)$")
# The end of a masculine noun, and that of its feminine.
_FEMININES = [
    ("tor$", "toare"),
    ("sor$", "soară"),
    ("ean$", "eancă"),
    ("ez$", "ezoaică"),
    ("giu$", "gioaică"),
    ("u?$", "ă"),
]


def lexicon() -> Lexicon:
    counts = _counts()
    listed: dict[str, _Listed] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for form, lemma, tag in sorted(
        sources.languagetool("ro", "romanian"), key=lambda line: (-counts.get(line[0], 0), "-" in line[0])
    ):
        if not (tag[0] == "V" and form.endswith("ndu")):
            listed[tag[0]][lemma][tag[1:9]].append(form)
    words = [*_verbs(listed["V"], counts), *_nouns(listed["S"], counts), *_adjectives(listed["A"])]
    learnable = [entry for entry in words if _WORD.fullmatch(entry.lemma) and _is_whole(entry)]
    added = [entry for entry in words if not (_WORD.fullmatch(entry.lemma) and _is_whole(entry))]
    added += [*_participles(words), *_feminines(words), *_other_nouns(listed["S"]), *_uninflected(listed)]
    added += _auxiliaries()
    dev = {row.lemma for row in split(Row(entry.lemma, "", "") for entry in learnable)["dev"]}
    held_out = dev - {entry.lemma for entry in learnable if entry.common or entry.pos == "V"}
    written = {word.replace("-", ""): word for word in labels("ron-syllables")["words"].split()}
    stems, rules = cache(lambda: _stems(words)), grammars.romanian()
    forms = (form.split()[-1] for entry in words for own in entry.cells.values() for form in own)
    return Lexicon(
        trained=[_finished(entry, rules) for entry in learnable if entry.lemma not in held_out],
        held_out=[_finished(entry, rules) for entry in learnable if entry.lemma in held_out],
        added=[_finished(entry, rules) for entry in added],
        counts=counts,
        usual=usual_lemmas("ron-nouns"),
        words=[word for word in dict.fromkeys([*forms, *written]) if _WORD.fullmatch(word)],
        hyphenate=lambda word: written.get(word) or "-".join(syllables(word, stems().get(word, 0))),
        written=list(written),
        profile=profile(),
    )


def profile() -> Profile:
    present, subjunctive = verbs.TENSES["present"], verbs.TENSES["subjunctive"]
    built = {subjunctive[person]: ["să ", present[person]] for person in (0, 1, 3, 4)}
    built |= {subjunctive[person]: ["să ", subjunctive[2]] for person in (2, 5)}
    built |= {verbs.INFINITIVE: ["a ", verbs.INFINITIVE], verbs.PROHIBITION: ["nu ", verbs.INFINITIVE]}
    built |= {"V;POS;IMP;2;PL": ["", present[4]]}
    built |= {"V;NEG;IMP;2;PL": ["nu ", present[4]], "N;GEN/DAT;PL;INDF": ["", "N;NOM/ACC;PL;INDF"]}
    for number, like_neuter in (("SG", "MASC"), ("PL", "FEM")):
        for gender in nouns.GENDERS:
            own = nouns.slots("ADJ", number, gender)
            same = nouns.slots("ADJ", number, like_neuter if gender == "NEUT" else gender)
            same[1] = "ADJ;NOM/ACC;FEM;PL;INDF" if gender == "FEM" else same[0]
            built |= {slot: ["", source] for slot, source in zip(own, same, strict=True) if slot != source}
    rules = grammars.romanian()
    return Profile(
        language="ron",
        closed=True,
        slots=[slot for slots in rules.slots.values() for slot in slots],
        hints={"N": nouns.GENDERS},
        built=built,
        letters={"ş": "ș", "ţ": "ț"},
        particles=[Particle(part="V", prefix="a ")],
        endings={"V": ["a", "e", "i", "î"]},
        inherent={"Degree=Cmp": labels("ron-nouns")["adjectives"]["comparatives"].split()},
        vowels="aăâeiîou",
        grammar=asdict(rules),
    )


def _counts() -> dict[str, float]:
    """Without the uses of words that were typed without their diacritics, at the rate that `si` shows for `și`."""
    counts = sources.word_counts("ro")
    rate, left = counts["si"] / counts["și"], dict(counts)
    for word, times in counts.items():
        if (bare := bare_letters(word)) != word and bare in counts:
            left[bare] = max(left[bare] - rate * times, counts[bare] / 50)
    return left


def _keeps_consonants(lemma: str, form: str) -> bool:
    """Only a word's last consonants change, so a form with others is a slip such as `geherice` for `generice`."""
    kept = re.sub("[^aeiouăâîé]+[aeiouăâîé]*$", "", lemma.rpartition("-")[2])
    return re.sub("[aeiouăâîé]", "", kept) in re.sub("[aeiouăâîé]", "", form)


def _is_whole(entry: Entry) -> bool:
    return entry.pos != "N" or len(entry.cells) == 2 * len(nouns.slots("N", "SG"))


def _verbs(listed: _Listed, counts: Mapping[str, float]) -> Iterator[Entry]:
    written = labels("ron-verbs")
    common, left_out = set(written["common"].split()), set(written["left_out"].split())
    for lemma in sorted((listed.keys() | verbs.written_lemmas()) - left_out):
        if _WORD.fullmatch(lemma):
            also = {slot: text.split() for slot, text in written["also"].get(lemma, {}).items()}
            yield Entry(lemma, "V", verbs.conjugate(lemma, listed[lemma], counts), common=lemma in common, also=also)


def _nouns(listed: _Listed, counts: Mapping[str, float]) -> Iterator[Entry]:
    """Of several plurals, the one that is counted more often with the article comes first."""
    written = labels("ron-nouns")
    common = {lemma: gender for gender in nouns.GENDERS for lemma in written["common"][gender].split()}
    mended = {gender: written_tables(written["tables"][gender]) for gender in nouns.GENDERS}
    others = " ".join(written[key] for key in ("left_out", "loans", "places", "months"))
    replaced = {lemma.removesuffix("-") for lemma in others.split()}.union(*mended.values())
    for lemma, forms in sorted(listed.items()):
        for gender in nouns.GENDERS if _LEMMA.fullmatch(lemma) and lemma not in replaced else ():
            own = gender[0].lower()
            plurals, definite, genitive = (forms.get(f"{own}{tag}c00") for tag in ("p3an", "s3aa", "s3ga"))
            plurals = [form for form in plurals or () if _keeps_consonants(lemma, form)] or None
            if plurals:
                plurals.sort(key=lambda form: -counts.get(form + "le", 0) - counts.get(form + "lor", 0))
            if definite and genitive and lemma in forms.get(f"{own}s3anc00", ()):
                genitive.sort(key=lambda form: form[:-1] not in (plurals or [])[:1])
                is_regular = gender != "FEM" and _WORD.fullmatch(lemma) and re.search("[^aăeouwy]$", lemma)
                articled = () if is_regular and "-" not in definite[0] else (definite, genitive)
                cells = nouns.noun(lemma, gender, plurals, *articled)
                yield Entry(lemma, "N", cells, gender, common.get(lemma) == gender)
    for gender, tables in mended.items():
        for lemma, cells in tables.items():
            yield Entry(lemma, "N", nouns.noun(lemma, gender, *cells), gender, common.get(lemma) == gender)


def _other_nouns(listed: _Listed) -> Iterator[Entry]:
    """Loans, places, and nouns that lack a number or a case."""
    written = labels("ron-nouns")
    for lemma in written["loans"].split():
        joint = "-" if lemma.endswith("-") else ""
        lemma = lemma.removesuffix("-")
        yield Entry(lemma, "N", nouns.noun(lemma, "NEUT", [f"{lemma}{joint}uri"], [f"{lemma}{joint}ul"]), "NEUT")
    for lemma, plurals in written_tables(written["plural_only"]).items():
        gender = plurals[0][0]
        cells = nouns.noun(lemma, gender, [lemma]) | {slot: [] for slot in nouns.slots("N", "SG")}
        yield Entry(lemma, "N", cells, gender)
    for lemma in written["months"].split():
        yield Entry(
            lemma, "N", nouns.noun(lemma, "MASC", [lemma] if lemma == "euro" else [], [lemma], [f"lui {lemma}"]), "MASC"
        )
    places = {lemma for lemma, forms in listed.items() if {"fs3gap00", "ms3gap00"} & forms.keys()}
    for lemma in sorted(filter(_LEMMA.fullmatch, places | set(written["places"].split()))):
        if lemma.endswith("a"):
            genitive = listed[lemma]["fs3gap00"] or rewrite(labels("ron-grammar")["woman_genitive"], lemma)
            cells = nouns.noun(lemma, "FEM", [], [lemma], genitive) | {"N;GEN/DAT;SG;INDF": genitive}
            yield Entry(lemma, "N", cells, "FEM")
        elif not lemma.endswith(("ă", "e")):
            yield Entry(lemma, "N", nouns.noun(lemma, "NEUT", []), "NEUT")


def _adjectives(listed: _Listed) -> Iterator[Entry]:
    written = labels("ron-nouns")["adjectives"]
    found = {lemma: [forms[f"{tag}3an000"] for tag in ("fs", "mp", "fp")] for lemma, forms in listed.items()}
    found |= {lemma: [[lemma]] * 3 for lemma in written["invariable"].split()}
    mended = written_tables(written["tables"])
    common, left_out = set(written["common"].split()), set(written["left_out"].split())
    for lemma, cells in sorted((found | mended).items()):
        is_sound = all(forms and _keeps_consonants(lemma, forms[0]) for forms in cells)
        if is_sound and _LEMMA.fullmatch(lemma) and lemma not in left_out:
            table = nouns.adjective(lemma, *(cell[0] for cell in cells))
            yield Entry(lemma, "ADJ", table, common=lemma in common)


def _participles(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Every participle can be declined as an adjective."""
    rules = grammars.romanian()
    adjectives = {entry.lemma for entry in entries if entry.pos == "ADJ"}
    for entry in entries:
        for lemma in set(entry.cells.get(verbs.PARTICIPLE, ())[:1]) - adjectives:
            adjectives.add(lemma)
            cells = _finished(entry, rules).cells
            agreeing = (cells[f"{verbs.PARTICIPLE};{tags}"][0] for tags in ("FEM;SG", "MASC;PL", "FEM;PL"))
            yield Entry(lemma, "ADJ", nouns.adjective(lemma, *agreeing), echo=True)


def _feminines(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The feminine of each person, under the masculine lemma."""
    written = labels("ron-nouns")["persons"]
    pairs = {lemma: cells[0] for lemma, cells in written_tables(written["feminines"]).items()}
    regular, things = set(written["regular"].split()), set(written["not_people"].split())
    feminines = {entry.lemma: entry.cells for entry in entries if entry.gender == "FEM"}
    adjectives = {entry.lemma: entry.cells for entry in entries if entry.pos == "ADJ"}
    for lemma in dict.fromkeys(entry.lemma for entry in entries if entry.gender == "MASC"):
        candidates = [re.sub(old, new, lemma, count=1) for old, new in _FEMININES if re.search(old, lemma)]
        candidates += adjectives[lemma]["ADJ;NOM/ACC;FEM;SG;INDF"] if lemma in adjectives else []
        is_person = (_PERSON.search(lemma) or lemma in adjectives or lemma in regular) and lemma not in things
        candidates = pairs.get(lemma, candidates if is_person else [])
        found = [form for form in candidates if form in feminines]
        if found and lemma not in feminines:
            yield Entry(lemma, "N", feminines[found[0]], "FEM", echo=True)
        elif lemma in regular or lemma in pairs or (is_person and lemma.endswith(("tor", "ist", "log"))):
            cells = nouns.noun(candidates[0], "FEM", [re.sub("easă$", "ese", candidates[0])[:-1] + "e"])
            yield from (Entry(candidates[0], "N", cells, "FEM"), Entry(lemma, "N", cells, "FEM", echo=True))


def _uninflected(listed: Mapping[str, _Listed]) -> Iterator[Entry]:
    """Words that are only analysed. An adverb that is also a form of another word is left to that."""
    inflected = {
        form for kind in "SAV" for cells in listed[kind].values() for forms in cells.values() for form in forms
    }
    for kind, pos in _UNINFLECTED.items():
        words = {lemma: {form for own in cells.values() for form in own} for lemma, cells in listed[kind].items()}
        words = {lemma: forms for lemma, forms in words.items() if pos != "ADV" or lemma not in inflected}
        written = {lemma: {lemma} for lemma in labels("ron-nouns")["uninflected"].get(pos, "").split()}
        for lemma, forms in sorted((written | words).items()):
            if lemma.isalpha():
                yield Entry(lemma, pos, {pos: sorted(forms)})
    yield from (Entry(word, "INTJ", {"INTJ": [word]}) for word in labels("ron-nouns")["uninflected"]["INTJ"].split())


def _auxiliaries() -> Iterator[Entry]:
    for lemma, cells in labels("ron-verbs")["auxiliaries"].items():
        yield Entry(lemma, "AUX", {f"AUX;{person}": variants(cell) for person, cell in cells.items()}, echo=True)


def _finished(entry: Entry, rules: Rules) -> Entry:
    """With the forms of a participle, and the vocatives."""
    if entry.pos == "V":
        return grammars.with_derived(entry, rules, (slot for slot in rules.derived if "V.PTCP" in slot))
    for citation in filter(_vocatives().__contains__, entry.cells.get(rules.slots["N"][0], ())):
        entry = entry._replace(cells=entry.cells | {"N;VOC;SG": _vocatives()[citation][0]})
    return grammars.with_derived(entry, rules, ["N;VOC;SG", "N;VOC;PL"]) if entry.gender in ("MASC", "FEM") else entry


@cache
def _vocatives() -> dict[str, list[list[str]]]:
    return written_tables(labels("ron-nouns")["persons"]["vocatives"])


def _stems(entries: Iterable[Entry]) -> dict[str, int]:
    """For each word, the letters before an `i` that its table shows to make a syllable, or 0.

    A word with two readings, such as `dormi`, gets the one in which the `i` makes none.
    """
    stems: dict[str, int] = {}
    for entry in entries:
        for slot, forms in entry.cells.items():
            for word in (form.split()[-1] for form in forms):
                themed = entry.pos == "V" and entry.lemma.endswith("i") and slot not in verbs.STEM_SLOTS
                whole = word.startswith(entry.lemma) and not word.startswith(("a", "e"), len(entry.lemma))
                stem = len(entry.lemma) - 1 if themed and whole else 0
                stems[word] = min(stem, stems.get(word, stem))
    return stems
