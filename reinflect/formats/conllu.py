"""Universal Dependencies: its features as UniMorph's, and its CoNLL-U files as rows."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from reinflect.core.errors import ReinflectError, suggest
from reinflect.core.rows import MAX_LENGTH, Row

_PARTS = {
    **{"NOUN": "N", "PROPN": "N", "VERB": "V", "AUX": "V", "ADJ": "ADJ", "ADV": "ADV", "PRON": "PRO", "DET": "DET"},
    **{"ADP": "ADP", "NUM": "NUM", "CCONJ": "CONJ", "SCONJ": "CONJ", "PART": "PART", "INTJ": "INTJ"},
}
_NO_WORDS = ("PUNCT", "SYM", "X", "_")

_VALUES = {
    "VerbForm": "Fin=(FIN) Inf=NFIN Part=V.PTCP Ger=V.CVB Conv=V.CVB Vnoun=V.MSDR",
    "Mood": "Ind=IND Sub=SBJV Imp=IMP Cnd=COND Opt=OPT Pot=POT Adm=ADM Irr=IRR Prp=PURP Nec=OBLIG Qot=QUOT",
    "Tense": "Pres=PRS Past=PST+(PFV) Imp=PST+(IPFV) Pqp=PST+PRF Fut=FUT",
    "Aspect": "Imp=IPFV Perf=PFV Prog=PROG Prosp=PROSP Hab=HAB Iter=ITER",
    "Voice": "Act=ACT Pass=PASS Mid=MID Cau=CAUS Rcp=RECP Antip=ANTIP Dir=DIR Inv=INV",
    "Evident": "Fh=FH Nfh=NFH",
    "Case": "Nom=NOM Acc=ACC Gen=GEN Dat=DAT Voc=VOC Ins=INS Loc=ESS Abl=ABL Erg=ERG Abs=ABS Par=PRT Com=COM Ess=FRML "
    "Tra=TRANS Abe=PRIV Ben=BEN Equ=EQTV Cmp=COMPV Ter=TERM Lat=ALL "
    "Ine=IN+ESS Ill=IN+ALL Ela=IN+ABL Ade=AT+ESS All=ALL",
    "Animacy": "Anim=ANIM Inan=INAN Hum=HUM Nhum=NHUM",
    "Gender": "Masc=MASC Fem=FEM Neut=NEUT Com=MASC/FEM",
    "Person": "0=0 1=1 2=2 3=3 4=4",
    "Clusivity": "In=INCL Ex=EXCL",
    "Number": "Sing=SG Plur=PL Dual=DU Tri=TRI Pauc=PAUC Grpl=GRPL Grpa=GPAUC Inv=INVN Ptan=PL Coll=SG Count=PL",
    "Definite": "Def=DEF Ind=INDF Spec=SPEC Cons=PSSD",
    "Degree": "Pos= Cmp=CMPR Sup=SPRL Abs=SPRL Equ=EQT",
    "Polarity": "Pos=POS Neg=NEG",
    "Polite": "Infm=(INFM) Form=FORM Elev=ELEV Humb=HUMB",
}
_FEATURES = {name: dict(pair.split("=") for pair in values.split()) for name, values in _VALUES.items()}
"""`+` joins two features. One in brackets holds only where the language marks it."""

_OF_THE_WORD = (
    *("Abbr", "AdpType", "AdvType", "ConjType", "ExtPos", "Foreign", "Hyph", "NameType", "NounType", "NumForm"),
    *("NumType", "PartType", "Position", "Poss", "PrepCase", "PronType", "Reflex", "Strength", "Style", "Subcat"),
    *("Typo", "Variant", "VerbType"),
)
"""Features that say what a word is, and not which of its forms is meant."""

_OWN_FEATURES_OF_NOUNS = ("Gender", "Animacy", "Person")
_UNIVERSAL = re.compile(
    rf"\s*(?:(?:{'|'.join(_PARTS)})\s*\||(?:NOUN|VERB|PRON|[CS]CONJ)\s*$|(?-i:[A-Z][a-z]\w+)=)", re.I
)
_COLUMNS = 10


class Converted(NamedTuple):
    """UniMorph's features for a token's."""

    part: str
    required: frozenset[str]
    implied: frozenset[str]  # a slot may leave these out
    tags: str  # as a bundle


def is_universal(tags: str) -> bool:
    """Whether tags are written as `NOUN|Number=Plur` is."""
    return _UNIVERSAL.match(tags) is not None


def part_of_token(name: str) -> str:
    """UniMorph's part of speech for `NOUN` or `AUX`. Any other name stays."""
    return _PARTS.get(name.upper(), name)


@lru_cache(maxsize=1 << 14)
def convert(tags: str) -> Converted:
    name, *pairs = (piece.strip() for piece in tags.split("|"))
    if name.upper() not in _PARTS:
        raise ReinflectError(f"Start the features {tags!r} with a part of speech, as in NOUN|Number=Plur.")
    part = _PARTS[name.upper()]
    stated = dict(_stated(pair, tags) for pair in pairs if pair not in ("", "_"))
    if part != "V":  # an adjective may come from a participle
        stated = {key: value for key, value in stated.items() if key not in ("VerbForm", "Tense", "Voice")}
    elif stated.get("VerbForm") == "V.PTCP":
        stated = {"Tense": "(PST)"} | stated
        if stated.get("Voice") == "PASS":  # treebanks mark a participle for the clause that it is in
            stated["Voice"] = "(PASS)"
    required: list[str] = []
    implied: list[str] = []
    for key in filter(stated.__contains__, _FEATURES):
        for feature in filter(None, stated[key].split("+")):
            own = part == "N" and key in _OWN_FEATURES_OF_NOUNS
            (implied if own or feature.startswith("(") else required).append(feature.strip("()"))
    if "Aspect" in stated:
        implied = [feature for feature in implied if feature not in ("PFV", "IPFV")]
    shown = [feature for feature in implied if feature not in ("FIN", "PFV")]
    return Converted(part, frozenset(required), frozenset(implied), ";".join([part, *required, *shown]))


def _stated(pair: str, tags: str) -> tuple[str, str]:
    """A feature's name, and its values in UniMorph's spelling."""
    key, _, values = (piece.strip() for piece in pair.partition("="))
    name = next((name for name in (*_FEATURES, *_OF_THE_WORD) if name.casefold() == key.casefold()), key)
    if name in _OF_THE_WORD:
        return name, ""
    if name not in _FEATURES:
        raise ReinflectError(f"The feature {key!r} in {tags!r} has no UniMorph twin.{suggest(key, _FEATURES)}")
    known = _FEATURES[name]
    wanted = [value.strip().capitalize() for value in values.split(",")]
    if unknown := [value for value in wanted if value not in known]:
        raise ReinflectError(f"{name} in {tags!r} takes {', '.join(known)}; not {unknown[0]!r}.")
    return name, "/".join(known[value] for value in known if value in wanted)


def unimorph_tags(tags: str) -> str:
    """Tags as UniMorph writes them, if they are a token's. Features that it has no names for stay as they are."""
    if not is_universal(tags) or "|" not in tags:
        return tags
    name, *pairs = tags.split("|")
    if not _converts(name):
        return tags
    twinned = [pair for pair in pairs if _converts(f"{name}|{pair}")]
    others = [pair.replace(",", "/") for pair in pairs if pair not in twinned]
    return ";".join([convert("|".join([name, *twinned])).tags, *others])


def _converts(tags: str) -> bool:
    try:
        convert(tags)
    except ReinflectError:
        return False
    return True


def conllu_entries(name: str, lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
    """Each word with its line number. Its tags are its part of speech and features: `NOUN|Number=Plur`.

    Punctuation, words without a lemma, and those marked as misspelt or foreign are left out.
    """
    found = False
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip("\ufeff").startswith("#"):
            continue
        cells = line.rstrip("\r\n").split("\t")
        if len(cells) < _COLUMNS:
            raise ReinflectError(
                f"{name}:{number}: CoNLL-U has {_COLUMNS} columns with tabs between, not {len(cells)}."
            )
        place, form, lemma, part, _, features = (cell.strip() for cell in cells[:6])
        is_word = place.lstrip("\ufeff").isdigit() and part not in _NO_WORDS and lemma not in ("", "_")
        if not is_word or "Typo=Yes" in features or "Foreign=Yes" in features:
            continue
        if max(len(form), len(lemma)) > MAX_LENGTH:
            raise ReinflectError(f"{name}:{number}: a word has more than {MAX_LENGTH} characters.")
        found = True
        yield number, Row(lemma, _as_in_a_table(form, lemma), f"{part}|{features}")
    if not found:
        raise ReinflectError(f"{name} has no word with a lemma and a part of speech.")


def _as_in_a_table(form: str, lemma: str) -> str:
    """Without the capitals that a sentence's start or a headline gave it."""
    if form == "_":
        return ""
    return form.lower() if lemma.islower() else form
