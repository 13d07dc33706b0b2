"""The Spanish words: lemmas and stem changes from Wiktionary and counted text, filled in by the labelling rules."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

from ready_models import grammars, sources
from ready_models import spanish_nouns as nouns
from ready_models import spanish_verbs as verbs
from ready_models.lexicon import Entry, Lexicon, labels, tense, usual_lemmas, variants, written_tables
from ready_models.spanish_syllables import plain, syllables
from reinflect.api.profile import Profile
from reinflect.core.rows import Row
from reinflect.core.tags import features
from reinflect.grammar.rewriting import rewrite

TASKS = ["spanish/verbs", "sigmorphon2016/spanish", "conll2017/spanish/high", "conll2018/spanish/high"]
TASKS += ["sigmorphon2021/spa"]
_WORD = re.compile("[a-záéíóúüñ]{2,}")
_SPLICES = 15_000
_PARTS = {"v": "V", "n": "N", "adj": "ADJ"}
_UNINFLECTED = {"prep": "ADP", "contraction": "ADP", "conj": "CONJ", "art": "ART", "determiner": "DET", "pron": "PRO"}
_UNINFLECTED |= {"adv": "ADV", "num": "NUM"}
_VOSEO = ["V;IND;PRS;2;SG;LGSPEC2", "V;POS;IMP;2;SG;LGSPEC2"]
_NOUN_ENDING = re.compile("...([cs]ión|dad|miento|ismo|ncia|eza|ería|ura|aje|logía|grafía|dor|ista|azo|tud)$")
_ADJECTIVE_ENDING = re.compile("...(ico|ivo|oso|ario|orio|ano|ino|eño|ero|esco|al|ble|nte|ense|lar|és)$")
_PERSON_ENDING = re.compile("(or|ero|ario|ano|eño|ino|és|án|ón)$")
_LEAST_COUNT = 30  # in a billion, of a word that only wordfreq has
_LEAST_PLURAL_COUNT = 300  # of a noun without a telling ending


def lexicon() -> Lexicon:
    rows = [row for name in TASKS for row in sources.task_rows(name, "train", "dev", "test")]
    rows = [row for row in rows if _WORD.fullmatch(row.lemma)]
    counts, counted = sources.word_counts("es"), _counted()
    trained, unsettled = _verbs(rows)
    trained += _nouns(rows, counted)
    known = {(entry.lemma, entry.pos) for entry in trained}
    added = list(_more_verbs((unsettled | counted["V"].keys()) - {entry.lemma for entry in trained}, counts))
    added += _counted_nouns(counted, known)
    added += _uninflected()
    added += _from_wordfreq([*trained, *added], counts)
    added += _participles([*trained, *added], counts)
    added += _feminines([*trained, *added], counted["N"], counts)
    trained, added = (_finished(own, [*trained, *added], counted) for own in (trained, added))
    written = labels("spa-nouns")["other_words"].split()
    words = [form for entry in (*trained, *added) for forms in entry.cells.values() for form in forms]
    return Lexicon(
        trained=trained,
        held_out=[],
        added=added,
        counts=counts,
        favoured=frozenset(
            (form, lemma, pos) for pos, own in counted.items() for lemma, forms in own.items() for form in forms
        ),
        usual=usual_lemmas("spa-nouns"),
        words=list(dict.fromkeys([*words, *written, *_splices(trained)])),
        hyphenate=lambda word: "-".join(syllables(word)),
        written=written,
        profile=profile(),
    )


def profile() -> Profile:
    subjunctive, negative, rules = verbs.TENSES["subjunctive"], tense("V;NEG;IMP;{}"), grammars.spanish()
    built = {negative[person]: ["no ", subjunctive[person]] for person in range(1, 6)}
    built |= {tense("V;POS;IMP;{}")[person]: ["", subjunctive[person]] for person in (2, 3, 5)}
    return Profile(
        language="spa",
        closed=True,
        slots=[slot for slots in rules.slots.values() for slot in slots],
        hints={"N": ["MASC", "FEM"]},
        variants=[list(pair) for pair in zip(verbs.TENSES["past_ra"], verbs.TENSES["past_se"], strict=True)],
        built=built,
        endings={"V": ["ar", "er", "ir", "ír"]},
        inherent={"Degree=Cmp": labels("spa-nouns")["comparatives"].split()},
        vowels="aáeéiíoóuúü",
        grammar=asdict(rules),
    )


def _counted() -> dict[str, dict[str, dict[str, int]]]:
    """The counted forms of each lemma, by part of speech."""
    counted: dict[str, dict[str, dict[str, int]]] = {pos: {} for pos in _PARTS.values()}
    left_out = {"V": labels("spa-verbs")["left_out"].split(), "N": nouns.listed("left_out")}
    left_out["ADJ"] = left_out["N"]
    for lemma, kind, forms in sources.spanish_lemmas():
        pos = _PARTS.get(kind)
        lemma = re.sub("(?<=r)se$", "", lemma) if pos == "V" else lemma
        is_word = _WORD.fullmatch(lemma) and re.search("[aeií]r$" if pos == "V" else "[aeiouáéíóú]", lemma)
        if pos and is_word and lemma not in left_out[pos] and not lemma.endswith("ísimo"):
            counted[pos][lemma] = counted[pos].get(lemma, {}) | forms
    return counted


def _verbs(rows: list[Row]) -> tuple[list[Entry], set[str]]:
    """The verbs whose attested forms settle their stem change, and the lemmas of the others."""
    slots = {features(slot): slot for slot in verbs.LEARNED}
    attested: dict[str, dict[str, set[str]]] = {lemma: defaultdict(set) for lemma in verbs.listed_verbs()}
    for lemma, form, tags in rows:
        slot = slots.get(features(tags))
        if slot and re.fullmatch(".+[aeií]r(se)?", lemma) and (" " in form or not lemma.endswith("se")):
            attested.setdefault(lemma.removesuffix("se"), defaultdict(set))[slot].add(form.split()[-1])
    common = labels("spa-verbs")["common"].split()
    changes = {lemma: verbs.fitting_change(lemma, forms) for lemma, forms in sorted(attested.items())}
    settled = [
        Entry(lemma, "V", verbs.conjugate(lemma, change), common=lemma in common)
        for lemma, change in changes.items()
        if change is not None
    ]
    return settled, {lemma for lemma, change in changes.items() if change is None}


def _more_verbs(lemmas: set[str], counts: Mapping[str, float]) -> Iterator[Entry]:
    """Counted text settles a stem change. Where it does not, the cells that depend on it are left to the network."""
    written = set(labels("spa-verbs")["more"].split())
    for lemma in sorted((lemmas | written) - set(labels("spa-verbs")["left_out"].split())):
        tables = [verbs.conjugate(lemma, change) for change in verbs.possible_changes(lemma)]
        shared = {slot: forms for slot, forms in tables[0].items() if all(other[slot] == forms for other in tables)}
        seen = [table for table in tables if any(table[slot][0] in counts for slot in table.keys() - shared.keys())]
        if lemma in written or lemma.endswith("ear"):
            seen = tables[:1]
        yield Entry(lemma, "V", seen[0] if len(seen) == 1 else shared)


def _noun_entries(lemma: str, counted: Mapping[str, Mapping[str, int]], common: bool = False) -> Iterator[Entry]:
    is_checked = common or lemma in counted or lemma in nouns.listed("more_nouns") | nouns.listed("loans")
    cells = nouns.noun(lemma, counted.get(lemma))
    for place, gender in enumerate(nouns.genders(lemma, is_checked)):
        yield Entry(lemma, "N", cells, gender, common, echo=place > 0)


def _nouns(rows: list[Row], counted: Mapping[str, Mapping[str, Mapping[str, int]]]) -> Iterator[Entry]:
    """Only the lemmas come from the 2016 files, whose forms have slips such as `saluzados` for `saludazos`."""
    lemmas = {pos: {row.lemma for row in rows if f"pos={pos}" in features(row.tags)} for pos in ("N", "ADJ")}
    common = {*nouns.listed("nouns"), *nouns.written("plurals")}
    for lemma in sorted(common | lemmas["N"]):
        yield from _noun_entries(lemma, counted["N"], lemma in common)
    common = {*nouns.listed("adjectives"), *nouns.written("feminines")}
    for lemma in sorted(lemma for lemma in common | lemmas["ADJ"] if not lemma.endswith("ísimo")):
        yield Entry(lemma, "ADJ", nouns.adjective(lemma), common=lemma in common)


def _counted_nouns(
    counted: Mapping[str, Mapping[str, Mapping[str, int]]], known: set[tuple[str, str]]
) -> Iterator[Entry]:
    written = [nouns.listed(key) for key in ("more_nouns", "loans", "plural_only")]
    for lemma in sorted(set(counted["N"]).union(*written, _written_feminines())):
        if (lemma, "N") not in known:
            yield from _noun_entries(lemma, counted["N"])
    for lemma in sorted(counted["ADJ"].keys() | nouns.listed("more_adjectives")):
        if (lemma, "ADJ") not in known:
            yield Entry(lemma, "ADJ", nouns.adjective(lemma))
    for lemma, cells in written_tables(labels("spa-nouns")["short_lemmas"]).items():
        yield Entry(lemma, "ADJ", dict(zip(nouns.ADJECTIVE_SLOTS, cells, strict=True)) | {"ADJ;MASC;SG;SPRL": []})


def _uninflected() -> Iterator[Entry]:
    """Words that are only analysed. Rare spellings are left out."""
    written = labels("spa-nouns")["uninflected"]
    words = {(forms[0], pos): forms for pos, text in written.items() for forms in map(variants, text.split())}
    for lemma, kind, forms in sources.spanish_lemmas():
        usual = [form for form, times in forms.items() if 200 * times > max(forms.values()) and form.islower()]
        if kind in _UNINFLECTED and lemma.isalpha() and usual:
            words.setdefault((lemma, _UNINFLECTED[kind]), usual)
    return (Entry(lemma, pos, {pos: forms}) for (lemma, pos), forms in words.items())


def _from_wordfreq(entries: Sequence[Entry], counts: Mapping[str, float]) -> Iterator[Entry]:
    """Nouns and adjectives with a telling ending, whose every form is counted and whose plural is no known word's."""
    known = {plain(form) for entry in entries for forms in entry.cells.values() for form in forms}
    nominal = {plain(entry.lemma) for entry in entries if entry.pos != "V"}
    verb_lemmas = {entry.lemma for entry in entries if entry.pos == "V"}
    verb_forms = {plain(own[0]) for entry in entries if entry.pos == "V" for own in entry.cells.values() if own}
    commonest: dict[str, str] = {}  # of the spellings with and without accents
    for word in sorted(counts, key=counts.__getitem__, reverse=True):
        commonest.setdefault(plain(word), word)
    for bare, word in commonest.items():
        has_pronoun = re.search("l[aeo]$", word) and re.sub("(me|te|se|nos)?l[aeo]$", "", bare) in verb_forms
        is_left_out = has_pronoun or word in nouns.listed("left_out") or word.endswith(("ísimo", "ísima"))
        if counts[word] < _LEAST_COUNT or not _WORD.fullmatch(word) or bare in nominal or is_left_out:
            continue
        is_deverbal = word.endswith("o") and f"{word[:-1]}ar" in verb_lemmas
        candidates = [Entry(word, "ADJ", nouns.adjective(word))] if _ADJECTIVE_ENDING.search(word) else []
        if is_deverbal or _NOUN_ENDING.search(word) or _has_a_common_plural(word, counts):
            candidates += _noun_entries(word, {})
        for entry in candidates:
            forms = {own[0] for own in entry.cells.values()} - {word}
            is_new = (is_deverbal or bare not in known) and not any(plain(form) in known for form in forms)
            if is_new and all(50 * counts.get(form, 0) > counts[word] for form in forms):
                yield entry
                if entry.pos == "ADJ":
                    break


def _has_a_common_plural(word: str, counts: Mapping[str, float]) -> bool:
    plural = counts.get(nouns.plurals(word)[0], 0) if re.search("..[aeolnrz]$", word) else 0
    return plural > _LEAST_PLURAL_COUNT and counts[word] / 8 < plural < counts[word] * 2


def _participles(entries: Sequence[Entry], counts: Mapping[str, float]) -> Iterator[Entry]:
    """A participle that is counted in the feminine plural is an adjective too."""
    adjectives = {entry.lemma for entry in entries if entry.pos == "ADJ"}
    for entry in entries:
        for lemma in entry.cells.get(verbs.TENSES["participle"][0], ()):
            if lemma not in adjectives and f"{lemma[:-1]}as" in counts:
                adjectives.add(lemma)
                yield Entry(lemma, "ADJ", nouns.adjective(lemma), echo=True)


def _written_feminines() -> dict[str, list[str]]:
    tables = written_tables(labels("spa-nouns")["persons"]["feminines"])
    return {lemma: cells[0] for lemma, cells in tables.items()}


def _feminines(
    entries: Sequence[Entry], counted: Mapping[str, Mapping[str, int]], counts: Mapping[str, float]
) -> Iterator[Entry]:
    """The feminine of each person, under the masculine lemma and under its own."""
    written, things = _written_feminines(), labels("spa-nouns")["persons"]["not_people"].split()
    adjectives = {entry.lemma for entry in entries if entry.pos == "ADJ"}
    feminine_lemmas = {entry.lemma for entry in entries if entry.pos == "N" and entry.gender != "MASC"}
    for lemma in [entry.lemma for entry in entries if entry.pos == "N" and entry.gender == "MASC"]:
        usual = nouns.feminine(lemma)
        is_counted = {usual, f"{usual}s"} & counted.get(lemma, {}).keys() or lemma.endswith(("ólogo", "ógrafo"))
        is_adjective = lemma in adjectives and _PERSON_ENDING.search(lemma) and usual in counts
        is_agent = re.search("(ero|[dt]or)$", lemma) and usual not in counted and usual in counts
        is_person = usual != lemma and lemma not in things and (is_counted or is_adjective or is_agent)
        forms = written.get(lemma, [usual] if is_person else [])
        if not forms:
            continue
        cells = {"N;SG": forms, "N;PL": [nouns.plurals(form)[0] for form in forms]}
        if lemma not in feminine_lemmas:
            yield Entry(lemma, "N", cells, "FEM", echo=True)
        if forms[0] not in feminine_lemmas:
            yield Entry(forms[0], "N", nouns.noun(forms[0]), "FEM")


def _finished(
    entries: Sequence[Entry], everything: Sequence[Entry], counted: Mapping[str, Mapping[str, Mapping[str, int]]]
) -> list[Entry]:
    """With voseo, superlatives, short forms, and the forms with pronouns that are also some other word's."""
    rules = grammars.spanish()
    superlatives = rules.slots["ADJ"][len(nouns.ADJECTIVE_SLOTS) :]
    forms = {form for entry in everything for own in entry.cells.values() for form in own}
    finished = []
    for entry in entries:
        if entry.pos == "V":
            entry = grammars.with_derived(entry, rules, _VOSEO)
            also = defaultdict(list)
            for form in sorted(forms & counted["V"].get(entry.lemma, {}).keys()):
                (host,) = rewrite(rules.attached[0].detach, form)
                for slot, own in entry.cells.items() if host != form else ():
                    if (
                        re.search(rules.attached[0].hosts, slot)
                        and plain(host) in map(plain, own)
                        and "LGSPEC2" not in slot
                    ):
                        also[slot].append(form)
            entry = entry._replace(also=dict(also))
        elif entry.pos == "ADJ":
            if entry.lemma in nouns.written("irregular_superlatives"):
                entry.cells[superlatives[0]] = nouns.written("irregular_superlatives")[entry.lemma]
            short = nouns.written("shortened").get(entry.lemma, [])
            slots = nouns.ADJECTIVE_SLOTS[: 2 if entry.lemma == "grande" else 1] if short else []
            entry = grammars.with_derived(entry, rules, superlatives)._replace(also=dict.fromkeys(slots, short))
        finished.append(entry)
    return finished


def _splices(entries: list[Entry]) -> list[str]:
    """Made-up words, each one lemma's start and another's end, which bring rare letters together."""
    draw = random.Random(1)
    lemmas = [entry.lemma for entry in entries if len(entry.lemma) > 4]
    pairs = (draw.sample(lemmas, 2) for _ in range(_SPLICES))
    splices = [start[: draw.randint(2, 5)] + end[-draw.randint(3, 7) :] for start, end in pairs]
    # Prefixes before an equal vowel or a liquid, and `y` as a vowel, are too rare in the lemmas to be learned.
    for prefixes, start in (("anti semi multi poli mini chi", "(?:h?i)"), ("sub", "[lr]"), ("du contin", "u")):
        fitting = [lemma for lemma in lemmas if re.match(start, lemma)]
        splices += [draw.choice(prefixes.split()) + lemma for lemma in draw.sample(fitting, min(len(fitting), 700))]
    return splices + [re.sub("(?<=[^aeiou])i(?![aeiouáéó])", "y", lemma) for lemma in draw.sample(lemmas, 3000)]
