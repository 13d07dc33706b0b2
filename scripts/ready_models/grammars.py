"""The grammar of each ready model: which slot is made of which. The spelling changes are in `labels/`."""

from collections.abc import Iterable, Mapping

from ready_models import romanian_nouns, romanian_verbs, spanish_nouns, spanish_verbs
from ready_models.lexicon import PERSONS, Cells, Entry, labels, tense
from reinflect.core.tags import features
from reinflect.grammar.rewriting import rewrite
from reinflect.grammar.rules import Attached, Derived, Phrases, Reflexive, Rules, WordClass

_EVERYDAY = 5_000  # in a billion words; `SOL` is such a word in capitals, and `PIN` an acronym
_ACRONYM = r"(?=.*[A-Z])[A-Z0-9]{2,4}|[A-Z]{2,4}-[A-Z]{2,4}|[a-z]?[0-9]+[a-zA-Z][a-zA-Z0-9]*"
_LONG_ACRONYM = r"[A-Z0-9]{5,6}|[b-df-hj-np-tv-xz]{2,5}"
_TAKEN_FOR = "{!r} was taken for "


def with_derived(entry: Entry, rules: Rules, slots: Iterable[str]) -> Entry:
    """The entry with those of the derived `slots` that it can have, so that their forms are analysed too."""
    cells: Cells = dict(entry.cells)
    for slot in slots:
        base, changes, _ = rules.derived[slot]
        if base in cells and slot not in cells:
            cells[slot] = list(dict.fromkeys(new for form in cells[base] for new in rewrite(changes, form)))
    return entry._replace(cells=cells)


def _compound(slots: list[str], auxiliaries: str, base: str) -> dict[str, Derived]:
    """`auxiliaries` has those of each person, with a slash between variants and `_` for a space."""
    changes = (f"^(?:a_)? → {own.replace('/', '_/')}_" for own in auxiliaries.split())
    return {slot: Derived(base, own) for slot, own in zip(slots, changes, strict=True)}


def _person(slot: str) -> int:
    """Its place among the six, with a slot that has no person counted as the third."""
    return next((at for at, person in enumerate(PERSONS) if features(person) <= features(slot)), 2)


def _members(names: str) -> str:
    return f" {' '.join(names.split())} "


def _acronyms(forms: Mapping[str, str]) -> list[WordClass]:
    note = _TAKEN_FOR + "an acronym."
    return [
        WordClass(_ACRONYM, forms, yields_to=0, confidence=0.99),
        WordClass(_ACRONYM, forms, yields_to=_EVERYDAY, confidence=0.8, note=note),
        WordClass(_LONG_ACRONYM, forms, yields_to=0, confidence=0.8, note=note),
    ]


def spanish() -> Rules:
    written, tenses = labels("spa-grammar"), spanish_verbs.TENSES
    participle = tenses["participle"][0]
    haber = spanish_verbs.conjugate("haber")
    derived = {}
    for template, own, other in (
        ("V;IND;PRS;PRF;{}", "present", ""),
        ("V;IND;PST;PRF;{}", "imperfect", ""),
        ("V;IND;FUT;PRF;{}", "future", ""),
        ("V;COND;PRF;{}", "conditional", ""),
        ("V;SBJV;PRS;PRF;{}", "subjunctive", ""),
        ("V;SBJV;PST;PRF;{};LGSPEC1", "past_ra", "past_se"),
        ("V;SBJV;PST;PRF;{}", "past_se", "past_ra"),
        ("V;SBJV;FUT;PRF;{}", "future_subjunctive", ""),
    ):
        persons = zip(*(tenses[name] for name in (own, other) if name), strict=True)
        auxiliaries = " ".join("/".join(haber[slot][0] for slot in slots) for slots in persons)
        derived |= _compound(tense(template), auxiliaries, participle)
    derived |= _compound(["V;NFIN;PRF", "V.CVB;PRF"], "haber habiendo", participle)

    plain = [*spanish_verbs.SLOTS, *derived]
    verbs = []
    for slot in plain:
        verbs.append(slot)
        if _person(slot) == 1:
            verbs.append(f"{slot};LGSPEC2")
            derived[f"{slot};LGSPEC2"] = derived.get(slot, Derived(slot))
    derived["V;IND;PRS;2;SG;LGSPEC2"] = Derived("V;IND;PRS;2;PL", written["voseo_present"])
    derived["V;POS;IMP;2;SG;LGSPEC2"] = Derived("V;POS;IMP;2;PL", written["voseo_imperative"])

    superlatives = [f"{slot};SPRL" for slot in spanish_nouns.ADJECTIVE_SLOTS]
    derived[superlatives[0]] = Derived("ADJ;MASC;SG", written["superlative"] + "\n$ → ísimo")
    for slot, ending in zip(superlatives[1:], ("a", "os", "as"), strict=True):
        derived[slot] = Derived(superlatives[0], f"o$ → {ending}")

    pronouns = ["me", "te", "se", "nos", "os", "se"]
    placed = {
        slot: [pronouns[_person(slot)], "after" if features(slot) & {"NFIN", "V.CVB", "POS"} else "before"]
        for slot in verbs
        if "V.PTCP" not in slot
    }
    placements = {"before": written["pronoun_before"], "after": written["pronoun_after"]}

    conversions = {}
    for number in ("SG", "PL"):
        conversions[f"N;{number}"] = [f"ADJ;MASC;{number}", ""]
        for gender in ("MASC", "FEM"):
            conversions[f"N;{number};{gender}"] = [f"ADJ;{gender};{number}", ""]
            conversions[f"ADJ;{gender};{number}"] = [f"N;{number}", gender]
    return Rules(
        slots={"V": verbs, "N": spanish_nouns.NOUN_SLOTS, "ADJ": [*spanish_nouns.ADJECTIVE_SLOTS, *superlatives]},
        derived=derived,
        reflexives=[Reflexive(r"(\S*[aeií]r)se( .*)?", "{}se", placed, placements)],
        classes=[
            *_acronyms({"N;SG": "", "N;PL": ""}),
            WordClass(
                r"[A-ZÁÉÍÓÚ][a-zñáéíóú]+", {"N;SG": "", "N;PL": written["name_plural"]}, _members(written["names"])
            ),
            WordClass(written["surname"], {"N;SG": "", "N;PL": ""}, confidence=0.95),
            WordClass(written["foreign"], {"N;PL": "$ → s"}, confidence=0.9),
        ],
        feminine=written["feminine"],
        conversions=conversions,
        phrases=Phrases(
            **written["phrases"], adjectives={"N;SG": "ADJ;{};SG", "N;PL": "ADJ;{};PL"}, complement="ADJ;MASC;PL"
        ),
        attached=[Attached(written["detach"], written["restore"], "NFIN|CVB|POS;IMP")],
        spellings=written["spellings"],
        lemmas=written["lemmas"],
        headings=written["headings"],
    )


def romanian() -> Rules:
    written = labels("ron-grammar")
    verbs, derived = _romanian_verbs()
    nouns, adjectives, later, agreeing = [], [], {}, {}
    for number in ("SG", "PL"):
        own = romanian_nouns.slots("N", number)
        nouns += [*own, f"N;VOC;{number}"]
        agreeing |= {slot: _adjective_slot(slot) for slot in (*own, nouns[-1])}
        later |= dict(zip([*own[2:], nouns[-1]], [*own[:2], own[0]], strict=True))
        for gender in romanian_nouns.GENDERS:
            adjectives += [*romanian_nouns.slots("ADJ", number, gender), f"ADJ;VOC;{gender};{number}"]
            # Only a masculine singular adjective has a vocative of its own.
            articled = number == "SG" and gender != "FEM"
            base = f"ADJ;NOM/ACC;{gender};{number};{'DEF' if articled else 'INDF'}"
            derived[adjectives[-1]] = Derived(base, written["adjective_vocative"] if articled else "")
    derived["N;VOC;SG"] = Derived("N;NOM/ACC;SG;DEF", written["vocative"])
    derived["N;VOC;PL"] = Derived("N;GEN/DAT;PL;DEF")
    return Rules(
        slots={"V": verbs, "N": nouns, "ADJ": adjectives},
        derived=derived,
        particle="^a ",
        reflexives=[
            _romanian_reflexive("(?:a )?se (.+)", "se {}", "mă te se ne vă se", verbs),
            _romanian_reflexive("(?:a[ -]și|(?:a )?își) (.+)", "își {}", "îmi îți își ne vă își", verbs),
        ],
        classes=_romanian_classes(nouns),
        feminine=written["feminine"],
        phrases=Phrases(
            **written["phrases"],
            adjectives=agreeing,
            later=later,
            articled={plain: slot for slot, plain in later.items() if "DEF" in features(slot)},
            complement="ADJ;NOM/ACC;MASC;PL;INDF",
        ),
        attached=[
            Attached(written["detach"], written["restore"], "CVB|POS;IMP|PTCP;PST$"),
            Attached(written["detach_before"], "", "IND|COND"),
            Attached(written["detach_negation"], "", "CVB"),
        ],
        spellings=written["spellings"],
        lemmas=written["lemmas"],
        headings=written["headings"],
    )


def _adjective_slot(noun_slot: str) -> str:
    _, case, *rest = noun_slot.split(";")
    return ";".join(["ADJ", case, "{}", *rest])


def _romanian_verbs() -> tuple[list[str], dict[str, Derived]]:
    written = labels("ron-grammar")
    infinitive, participle = romanian_verbs.INFINITIVE, romanian_verbs.PARTICIPLE
    derived: dict[str, Derived] = {}
    for template, auxiliaries, base in (
        ("V;IND;PRS;PRF;{}", "am ai a am ați au", participle),
        ("V;IND;FUT;{}", "voi vei va vom veți vor", infinitive),
        ("V;IND;FUT;PRF;{}", "voi_fi vei_fi va_fi vom_fi veți_fi vor_fi", participle),
        ("V;COND;{}", "aș ai ar am ați ar", infinitive),
        ("V;COND;PRF;{}", "aș_fi ai_fi ar_fi am_fi ați_fi ar_fi", participle),
        ("V;SBJV;PRS;PRF;{}", "să_fi " * 6, participle),
    ):
        rules = _compound(tense(template), auxiliaries, base).items()
        present = romanian_verbs.TENSES["present"]
        derived |= {slot: rule._replace(needs=own) for (slot, rule), own in zip(rules, present, strict=True)}
    derived |= _compound(["V;NFIN;PRF"], "a_fi", participle)
    for agreement, changes in (
        ("MASC;SG", ""),
        ("FEM;SG", written["participle_feminine"] + "\n$ → ă"),
        ("MASC;PL", written["participle_masculines"] + "\n$ → i"),
        ("FEM;PL", written["participle_feminines"] + "\n\n$ → e"),
    ):
        derived[f"{participle};{agreement}"] = Derived(participle, changes)
    return [*romanian_verbs.SLOTS, *derived], derived


def _romanian_reflexive(lemma: str, citation: str, pronouns: str, slots: list[str]) -> Reflexive:
    def placement(slot: str) -> str:
        own = features(slot)
        if own & {"V.CVB", "POS"}:
            return "after"
        if own & {"NFIN", "SBJV", "NEG"}:
            return "after_particle"
        return "before_auxiliary" if "COND" in own or {"PRS", "PRF"} <= own else "before"

    placed = {slot: [pronouns.split()[_person(slot)], placement(slot)] for slot in slots if "V.PTCP" not in slot}
    placements = {name: labels("ron-grammar")[f"pronoun_{name}"] for _, name in placed.values()}
    return Reflexive(lemma, citation, placed, placements)


def _romanian_classes(slots: list[str]) -> list[WordClass]:
    written = labels("ron-grammar")

    def neuter(joint: str) -> dict[str, str]:
        endings = ["", "", "ul", "ului", "ule", "uri", "uri", "urile", "urilor", "urilor"]
        return {slot: f"$ → {joint}{ending}" if ending else "" for slot, ending in zip(slots, endings, strict=True)}

    def singular(genitive: str, vocative: str) -> dict[str, str]:
        return dict(zip(slots[:5], ["", genitive, "", genitive, vocative], strict=True))

    woman = singular(written["woman_genitive"], "a$ → a/o")
    woman |= {
        slot: f"(?<=i)a$ → i{end}\na$ → e{end}"
        for slot, end in zip(slots[5:], ["", "", "le", "lor", "lor"], strict=True)
    }
    man = singular("^ → lui_", written["man_vocative"])
    name, note = "[A-ZĂÂÎȘȚ][a-zăâîșț]+", _TAKEN_FOR + "a first name."
    double = f"(?:{name}[ -])?{name}"
    return [
        WordClass("[A-Z]+", dict.fromkeys(slots, ""), _members(written["invariable_acronyms"])),
        WordClass("[A-Z]+", neuter("-"), _members(written["acronyms"])),
        *_acronyms(neuter("-")),
        WordClass(double, woman, _members(written["women"])),
        WordClass(name, man, _members(written["men"])),
        WordClass(name, singular("^ → lui_", ""), _members(written["other_women"])),
        WordClass(f"{name}a", woman, yields_to=_EVERYDAY, gender="FEM", confidence=0.9),
        WordClass(name, man, gender="MASC", confidence=0.6, note=note),
        WordClass(written["foreign_end"], neuter("-"), gender="NEUT", confidence=0.9),
        WordClass(written["foreign"], neuter(""), gender="NEUT", confidence=0.8),
    ]
