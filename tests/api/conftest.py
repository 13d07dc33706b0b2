"""A toy language with every feature of a profile, on the affix rules, so that no network is compiled."""

import re
from dataclasses import dataclass, field

import pytest

from reinflect.api.contents import Contents
from reinflect.api.model import Model
from reinflect.api.profile import Particle, Profile
from reinflect.baselines.affix import Affix
from reinflect.core.rows import Row
from reinflect.dictionary.words import Paradigm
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
    variants=[["V;SBJV;PST", "V;SBJV;PST;LGSPEC1"]],
    built={"V;NEG;IMP": ["no ", "V;SBJV;2;SG"]},
    letters={"ş": "ș"},
    particles=[
        Particle(part="V", prefix="a "),
        Particle(part="V", suffix="rse", replacement="r", refusal="attached pronouns are not covered"),
    ],
    endings={"V": ["ar"]},
    syllables=["o-í-a", "a-é-re-o", "te-a-tro", "ști-in-ță"],
    vowels="aeiouéí",
)
PARADIGMS = [
    Paradigm("estar", "V", {"V;PRS;1;SG": ["estoy"], "V;SBJV;2;SG": ["estés"]}, frequency=9000),
    Paradigm("nevar", "V", {"V;PRS;1;SG": [], "V;PRS;2;SG": ["nievas", "nevás"]}),
    Paradigm("soñar", "V", {"V;PRS;1;SG": ["sueño"], "V;PRS;2;SG": ["sueñas"]}, frequency=50),
    Paradigm("fată", "N", dict(zip(NOUN, (["fata"], ["fetei"], ["fetele"]), strict=True)), "FEM", 700),
    Paradigm("sueñ", "N", {"N;NOM/ACC;SG;DEF": ["sueño"], "N;NOM/ACC;PL;DEF": ["sueñii"]}, "MASC", 400),
    Paradigm("elev", "N", {"N;NOM/ACC;SG;DEF": ["elevul"], "N;NOM/ACC;PL;DEF": ["elevii"]}, "MASC"),
    Paradigm("elev", "N", {"N;NOM/ACC;SG;DEF": ["eleva"], "N;NOM/ACC;PL;DEF": ["elevele"]}, "FEM"),
    Paradigm("lugar", "N", {}),
    Paradigm("de", "ADP", {"ADP": ["de"]}),
]


@dataclass
class Toy:
    """The affix rules, and a syllable before every consonant that lies between vowels. It records what it is asked."""

    affix: Affix
    kind: str | None = None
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
    """A system as `run` of version 0.2.0 left it, with its training forms and slots."""

    def make(rows=ROWS, **changes):
        fields = {"known": list(rows), "slots": list(dict.fromkeys(row.tags for row in rows))} | changes
        return Toy(Affix.fit(Dataset(train=rows), Options()), **fields)

    return make


@pytest.fixture(scope="session")
def ready_system():
    return Toy(Affix.fit(Dataset(train=ROWS), Options()))


@pytest.fixture(scope="session")
def ready_contents():
    negatives = [Row(row.lemma, f"no {row.form}", "V;NEG;IMP") for row in ROWS if row.tags == "V;SBJV;2;SG"]
    plain = [row._replace(tags=row.tags.removesuffix(";FEM").removesuffix(";MASC")) for row in ROWS]
    return Contents.from_paradigms(PROFILE, PARADIGMS, guessing_rows=plain + negatives)


@pytest.fixture(scope="session")
def ready(ready_system, ready_contents):
    return Model(ready_system, ready_contents)


@pytest.fixture
def toy_file(ready_system, ready_contents, tmp_path, monkeypatch):
    """A path that the commands open as the toy language."""
    monkeypatch.setattr("reinflect.api.loading.open_model", lambda path, system: (ready_system, ready_contents))
    path = tmp_path / "toy.safetensors"
    path.touch()
    return path


@pytest.fixture
def affix_file(tmp_path):
    path = tmp_path / "affix.safetensors"
    Affix.fit(Dataset(train=ROWS), Options()).save(path)
    return path
