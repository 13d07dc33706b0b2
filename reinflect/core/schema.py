"""The feature inventory of the UniMorph schema (Sylak-Glassman 2016)."""

import re
from functools import lru_cache
from itertools import product

from reinflect.core.tags import features

# UniMorph's files write BANTU7, and PSSB7 for a possessor of that class; its tag checker writes BANT07.
_BANTU_CLASSES = [name for number in range(1, 24) for name in (f"BANTU{number}", f"BANT{number:02}")]
_INVENTORY = {
    "part of speech": "N PROPN ADJ PRO CLF ART DET V ADV AUX V.PTCP V.MSDR V.CVB ADP COMP CONJ NUM PART INTJ",
    "aktionsart": "STAT DYN TEL ATEL PCT DUR ACH ACCMP SEMEL ACTY",
    "animacy": "ANIM INAN HUM NHUM",
    "argument marking": " ".join(map("".join, product(("NO", "AC", "AB", "ER", "DA", "BE"), "123", "SP"))),
    "aspect": "IPFV PFV PRF PROG PROSP ITER HAB",
    "case": "NOM ACC ERG ABS NOMS DAT BEN PRP GEN REL PRT INS COM VOC COMPV EQTV PRIV PROPR AVR FRML TRANS BYWAY INTER "
    "AT POST IN CIRC ANTE APUD ON ONHR ONVR SUB REM PRX ESS ALL ABL APPRX TERM PROL VERS",
    "comparison": "CMPR SPRL AB RL EQT",
    "definiteness": "DEF INDF SPEC NSPEC",
    "deixis": "PROX MED REMT REF1 REF2 NOREF PHOR VIS NVIS ABV EVEN BEL",
    "evidentiality": "FH DRCT SEN VISU NVSEN AUD NFH QUOT RPHT HRSY INFER ASSUM",
    "finiteness": "FIN NFIN",
    "gender": " ".join(["MASC FEM NEUT", *_BANTU_CLASSES, *(f"NAKH{number}" for number in range(1, 9))]),
    "information structure": "TOP FOC",
    "interrogativity": "DECL INT",
    "mood": "IND SBJV REAL IRR AUPRP AUNPRP IMP COND PURP INTEN POT LKLY ADM OBLIG DEB PERM DED SIM OPT",
    "number": "SG PL GRPL DU TRI PAUC GPAUC INVN",
    "person": "0 1 2 3 4 INCL EXCL PROXI OBVI",
    "polarity": "POS NEG",
    "politeness": "INFM FORM ELEV HUMB POL MPOL AVOID LOW HIGH STELV STSUPR LIT FOREG COL",
    "possession": "ALN NALN PSSD PSS PSS1S PSS2S PSS2SM PSS2SF PSS2SINFM PSS2SFORM PSS3S PSS3SM PSS3SF PSS1D PSS1DI "
    "PSS1DE PSS2D PSS2DM PSS2DF PSS3D PSS3DM PSS3DF PSS1P PSS1PI PSS1PE PSS2P PSS2PM PSS2PF PSS3P PSS3PM PSS3PF "
    + " ".join(f"PSSB{number}" for number in range(1, 24)),
    "switch-reference": "SS SSADV DS DSADV OR SIMMA SEQMA LOG",
    "tense": "PRS PST FUT IMMED HOD 1DAY RCT RMT",
    "valency": "IMPRS INTR TR DITR REFL RECP CAUS APPL",
    "voice": "ACT MID PASS ANTIP DIR INV AGFOC PFOC LFOC BFOC ACFOC IFOC CFOC",
}
DIMENSION = {feature: dimension for dimension, names in _INVENTORY.items() for feature in names.split()}
"""The dimension of each feature: `DIMENSION["PL"] == "number"`."""

_JOINERS = re.compile(r"[()/+{}]")


def atoms(tags: str) -> set[str]:
    """The single names in a bundle: `N;NOM/ACC;PSS(1)` has `N`, `NOM`, `ACC`, `PSS` and `1`."""
    return {atom for feature in features(tags) for atom in _JOINERS.split(feature) if atom}


def in_schema(atom: str) -> bool:
    return atom in DIMENSION or re.fullmatch(r"LGSPEC\w*", atom) is not None


def is_unimorph(tags: str) -> bool:
    """Whether a bundle has features, all of them from the schema."""
    names = atoms(tags)
    return bool(names) and all(map(in_schema, names))


@lru_cache(maxsize=1 << 16)
def part_of_speech(tags: str) -> str:
    """The bundle's part of speech in the schema (`V` for `V;V.PTCP` and for `pos=V`), or an empty string."""
    names = (feature.removeprefix("pos=") for feature in features(tags))
    return min((name for name in names if DIMENSION.get(name) == "part of speech"), default="")
