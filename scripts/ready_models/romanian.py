"""The Romanian training data: LanguageTool's lexicon, mended and filled in by the labelling rules."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ready_models import romanian_nouns as nouns
from ready_models import romanian_verbs as verbs
from ready_models.lexicon import Cells, Entry, Lexicon, labels, lexicon_files, written_tables
from ready_models.romanian_syllables import syllables
from reinflect.api.profile import Particle, Profile
from reinflect.catalog.loading import split
from reinflect.catalog.readers import comma_below, languagetool, morfologik
from reinflect.core.rows import Row

_WORD = re.compile("[a-zăâîșț]{2,}")
_Listed = dict[str, dict[str, list[str]]]  # lemma: tag without its first and last letter: forms


def lexicon() -> Lexicon:
    files = lexicon_files("ro", "romanian")
    listed: dict[str, _Listed] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for form, lemma, tag in morfologik.entries(*files):
        if _WORD.fullmatch(lemma := comma_below(lemma)) and not (tag[0] == "V" and form.endswith("ndu")):
            listed[tag[0]][lemma][tag[1:9]].append(comma_below(form))
    tables: dict[tuple[str, str], Cells] = defaultdict(lambda: defaultdict(list))
    for lemma, form, tags in languagetool.read_gendered_nouns(files):
        slot, _, gender = tags.rpartition(";")
        tables[lemma, gender][slot].append(form)
    entries = [*_verbs(listed["V"]), *_nouns(tables), *_adjectives(listed["A"])]
    dev = {row.lemma for row in split(Row(entry.lemma, "", "") for entry in entries)["dev"]}
    held_out = dev - {entry.lemma for entry in entries if entry.common or entry.part == "V"}
    written = {word.replace("-", ""): word for word in labels("ron-syllables")["words"].split()}
    stems = _stems(entries)
    return Lexicon(
        entries=[entry for entry in entries if entry.lemma not in held_out],
        held_out=[entry for entry in entries if entry.lemma in held_out],
        words=[word for word in stems | written if _WORD.fullmatch(word)],
        hyphenate=lambda word: written.get(word) or "-".join(syllables(word, stems.get(word, 0))),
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
    adjectives = []
    for number, like_neuter in (("SG", "MASC"), ("PL", "FEM")):
        for gender in nouns.GENDERS:
            own = nouns.slots("ADJ", number, gender)
            adjectives += own
            same = nouns.slots("ADJ", number, like_neuter if gender == "NEUT" else gender)
            same[1] = "ADJ;NOM/ACC;FEM;PL;INDF" if gender == "FEM" else same[0]
            built |= {slot: ["", source] for slot, source in zip(own, same, strict=True) if slot != source}
    finite = [slot for slots in verbs.TENSES.values() for slot in slots]
    return Profile(
        language="ron",
        closed=True,
        slots=[verbs.INFINITIVE, *finite, *nouns.slots("N", "SG"), *nouns.slots("N", "PL"), *adjectives],
        hints={"N": nouns.GENDERS},
        built=built,
        letters={"ş": "ș", "ţ": "ț"},
        particles=[
            Particle(part="V", prefix="a se ", refusal="reflexive pronouns are not covered"),
            Particle(part="V", prefix="a-și ", refusal="reflexive pronouns are not covered"),
            Particle(part="V", prefix="se ", refusal="reflexive pronouns are not covered"),
            Particle(part="V", prefix="a "),
        ],
        endings={"V": ["a", "e", "i", "î"]},
        vowels="aăâeiîou",
    )


def _verbs(listed: _Listed) -> Iterator[Entry]:
    written = labels("ron-verbs")
    common, left_out = set(written["common"].split()), set(written["left_out"].split())
    for lemma in sorted(listed.keys() - left_out):
        yield Entry(lemma, "V", verbs.conjugate(lemma, listed[lemma]), common=lemma in common)


def _nouns(tables: dict[tuple[str, str], Cells]) -> Iterator[Entry]:
    """Where the lexicon has several forms it does not say which is usual, so the slot is left out."""
    written = labels("ron-nouns")
    common = {lemma: gender for gender in nouns.GENDERS for lemma in written["common"][gender].split()}
    whole = {key: {slot: forms for slot, forms in cells.items() if len(forms) == 1} for key, cells in tables.items()}
    for gender in nouns.GENDERS:
        for lemma, forms in written_tables(written["tables"][gender]).items():
            common[lemma], whole[lemma, gender] = gender, nouns.noun(lemma, gender, forms)
    for (lemma, gender), cells in whole.items():
        if _WORD.fullmatch(lemma):
            yield Entry(lemma, "N", cells, gender, common.get(lemma) == gender)


def _adjectives(listed: _Listed) -> Iterator[Entry]:
    written = labels("ron-nouns")["adjectives"]
    found = {lemma: [forms[f"{tag}3an000"] for tag in ("fs", "mp", "fp")] for lemma, forms in listed.items()}
    mended = written_tables(written["tables"])
    common = {*written["common"].split(), *mended}
    for lemma, cells in sorted((found | mended).items()):
        if all(len(cell) == 1 for cell in cells):
            table = nouns.adjective(lemma, *(cell[0] for cell in cells))
            yield Entry(lemma, "ADJ", table, common=lemma in common)


def _stems(entries: list[Entry]) -> dict[str, int]:
    """For each word, the letters before an `i` that its table shows to make a syllable, or 0.

    A word with two readings, such as `dormi`, gets the one in which the `i` makes none.
    """
    stems: dict[str, int] = {}
    for entry in entries:
        for slot, forms in entry.cells.items():
            for word in (form.split()[-1] for form in forms):
                themed = entry.part == "V" and entry.lemma.endswith("i") and slot not in verbs.STEM_SLOTS
                whole = word.startswith(entry.lemma) and not word.startswith(("a", "e"), len(entry.lemma))
                stem = len(entry.lemma) - 1 if themed and whole else 0
                stems[word] = min(stem, stems.get(word, stem))
    return stems
