"""A toy language with every feature of a profile, on the affix rules, so that no network is compiled."""

import re
from dataclasses import dataclass, field

import pytest

from reinflect.api.extras import make_extras
from reinflect.api.model import Model
from reinflect.api.profile import Particle, Profile
from reinflect.baselines.affix import Affix
from reinflect.core.rows import Row
from reinflect.system import Dataset, Options

VERB = {"V;PRS;1;SG": "o", "V;PRS;2;SG": "as", "V;SBJV;2;SG": "es", "V;SBJV;PST": "ase", "V;SBJV;PST;LGSPEC1": "ara"}
NOUN = {"N;NOM/ACC;SG;DEF": "a", "N;GEN/DAT;SG;DEF": "ei", "N;NOM/ACC;PL;DEF": "ele"}
ROWS = [
    *(
        Row(stem + "ar", stem + ending, tags)
        for stem in ("habl", "cant", "mir", "lav", "tom", "pas")
        for tags, ending in VERB.items()
    ),
    *(Row(stem + "ă", stem + ending, tags) for stem in ("cas", "mam", "șap", "grup") for tags, ending in NOUN.items()),
    Row("casă", "casele", "N;NOM/ACC;PL;DEF;FEM"),
    Row("popă", "popii", "N;NOM/ACC;PL;DEF;MASC"),
]
PROFILE = Profile(
    language="toy",
    closed=True,
    slots=[*VERB, "V;NEG;IMP", *NOUN],
    hints={"N": ["FEM", "MASC"]},
    exceptions={
        "estar": {"V;PRS;1;SG": ["estoy"], "V;SBJV;2;SG": ["estés"]},
        "nevar": {"V;PRS;1;SG": [], "V;PRS;2;SG": ["nievas", "nevás"]},
        "fată": {"N;GEN/DAT;SG;DEF": ["fetei"]},
    },
    variants=[["V;SBJV;PST", "V;SBJV;PST;LGSPEC1"]],
    built={"V;NEG;IMP": ["no ", "V;SBJV;2;SG"]},
    letters={"ş": "ș"},
    particles=[
        Particle(part="V", prefix="a "),
        Particle(part="V", suffix="rse", replacement="r", refusal="attached pronouns are not covered"),
    ],
    endings={"V": ["ar"]},
    parts={"lugar": "N"},
    syllables=["o-í-a", "a-é-re-o", "te-a-tro", "ști-in-ță"],
    vowels="aeiouéí",
)


@dataclass
class Toy:
    """The affix rules, and a syllable before every consonant that lies between vowels. It records what it is asked."""

    affix: Affix
    extras: dict
    inflector: bool | None = True
    hyphenator: bool | None = True
    known: list = field(default_factory=list)
    slots: list = field(default_factory=list)
    calls: list = field(default_factory=list)

    def predict(self, rows, known=(), nbest=1):
        self.calls.append((list(rows), list(known)))
        return self.affix.predict(rows, known, nbest)

    def hyphenate(self, words):
        return [re.sub(r"(?<=[aeiouă])(?=[^aeiouă][aeiouă])", "-", word) for word in words]


@pytest.fixture
def make_system():
    """A system as `run` leaves it: training forms and slots, and no extras."""

    def make(rows=ROWS, **changes):
        fields = {"extras": {}, "known": list(rows), "slots": list(dict.fromkeys(row.tags for row in rows))} | changes
        return Toy(Affix.fit(Dataset(train=rows), Options()), **fields)

    return make


@pytest.fixture(scope="session")
def ready_system():
    negatives = [Row(row.lemma, f"no {row.form}", "V;NEG;IMP") for row in ROWS if row.tags == "V;SBJV;2;SG"]
    return Toy(Affix.fit(Dataset(train=ROWS), Options()), make_extras(PROFILE, ROWS + negatives))


@pytest.fixture(scope="session")
def ready(ready_system):
    return Model(ready_system)


@pytest.fixture
def toy_file(ready_system, tmp_path, monkeypatch):
    """A path that the commands open as the toy language."""
    monkeypatch.setattr("reinflect.api.loading.open_system", lambda path: ready_system)
    path = tmp_path / "toy.safetensors"
    path.touch()
    return path


@pytest.fixture
def affix_file(tmp_path):
    path = tmp_path / "affix.safetensors"
    Affix.fit(Dataset(train=ROWS), Options()).save(path)
    return path
