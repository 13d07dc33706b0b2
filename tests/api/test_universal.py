"""Universal Dependencies' features and files."""

import pytest

import reinflect
from reinflect import Model, ReinflectError, Row
from reinflect.api.contents import Contents
from reinflect.api.profile import Profile
from reinflect.api.slots import Slots
from reinflect.dictionary.words import Paradigm
from reinflect.formats.conllu import conllu_entries, is_universal, unimorph_tags

SLOTS = Slots(
    [
        *("V;NFIN", "V.CVB;PRS", "V.PTCP;PST;MASC;SG", "V.PTCP;PST;FEM;PL", "V;IND;PRS;1;SG", "V;IND;PRS;3;SG"),
        *("V;IND;PRS;3;PL", "V;IND;PRS;PRF;3;SG", "V;IND;PST;3;SG;IPFV", "V;IND;PST;3;SG;PFV", "V;IND;PST;PRF;3;SG"),
        *("V;SBJV;PST;3;SG;LGSPEC1", "V;SBJV;PST;3;SG", "V;COND;3;SG", "V;NEG;IMP;2;SG", "V;POS;IMP;2;SG"),
        *(
            "N;GEN/DAT;PL;INDF",
            "N;NOM/ACC;PL;DEF",
            "N;NOM/ACC;PL;INDF",
            "N;NOM/ACC;SG;INDF",
            "ADJ;FEM;SG",
            "ADJ;MASC;SG",
        ),
    ],
    {"N": ["MASC", "FEM"]},
    closed=True,
)
TREEBANK = """\
# text = Casas del río.
1	Casas	casa	NOUN	_	Gender=Fem|Number=Plur	0	root	_	_
2-3	del	_	_	_	_	_	_	_	_
2	de	de	ADP	_	_	4	case	_	_
4	rios	río	NOUN	_	Number=Plur|Typo=Yes	1	nmod	_	_
4.1	son	ser	AUX	_	_	_	_	_	_
5	.	.	PUNCT	_	_	1	punct	_	_

1	Ana	Ana	PROPN	_	_	0	root	_	_
"""


@pytest.mark.parametrize(
    ("features", "tags"),
    [
        ("NOUN|Number=Plur", "N;NOM/ACC;PL;INDF"),
        ("noun | number=plur | Definite=def", "N;NOM/ACC;PL;DEF"),
        ("NOUN|Case=Dat,Gen|Gender=Fem|Number=Plur", "N;GEN/DAT;PL;INDF;FEM"),
        ("PROPN|_", "N;NOM/ACC;SG;INDF"),
        ("ADJ|Degree=Pos|Number=Sing|NumType=Ord", "ADJ;MASC;SG"),
        ("ADJ|Gender=Fem|Number=Sing|VerbForm=Part", "ADJ;FEM;SG"),
        ("AUX|Mood=Ind|Number=Sing|Person=3|Tense=Pres|VerbForm=Fin", "V;IND;PRS;3;SG"),
        ("VERB|Mood=Ind|Person=3|Tense=Pres", "V;IND;PRS;3;SG"),
        ("VERB|Mood=Ind|Number=Sing|Person=3|Tense=Past", "V;IND;PST;3;SG;PFV"),
        ("VERB|Aspect=Imp|Mood=Ind|Number=Sing|Person=3|Tense=Past", "V;IND;PST;3;SG;IPFV"),
        ("VERB|Mood=Ind|Number=Sing|Person=3|Tense=Imp", "V;IND;PST;3;SG;IPFV"),
        ("VERB|Mood=Ind|Number=Sing|Person=3|Tense=Pqp", "V;IND;PST;PRF;3;SG"),
        ("VERB|Mood=Sub|Number=Sing|Person=3|Tense=Imp", "V;SBJV;PST;3;SG"),
        ("VERB|Mood=Cnd|Number=Sing|Person=3", "V;COND;3;SG"),
        ("VERB|Mood=Imp|Number=Sing|Person=2", "V;POS;IMP;2;SG"),
        ("VERB|Tense=Pres|VerbForm=Inf", "V;NFIN"),
        ("VERB|VerbForm=Ger", "V.CVB;PRS"),
        ("VERB|Gender=Fem|Number=Plur|VerbForm=Part|Voice=Pass", "V.PTCP;PST;FEM;PL"),
    ],
)
def test_a_tokens_features_find_their_slot(features, tags):
    assert SLOTS.resolve(features).tags == tags


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("NOUN|Case=Ins|Number=Plur", "No slot has"),
        ("ADJ|Degree=Sup", "No slot has"),
        ("ADJ|Degree=Cmp", "No slot has"),
        ("VERB|Mood=Imp|Number=Sing|Person=2|Polite=Form", "No slot has"),
        ("VERB|Mood=Ind|Tense=Fut", "No slot has"),
        ("AUX|Number=Sing|Person=3", "A mood or a tense is missing"),
        ("VERB|Mood=Ind|Person=3|Tense=Pres|Voice=Pass", "No slot has"),
        ("NOUN|Number=Plural", "takes Sing, Plur"),
        ("NOUN|Numbre=Plur", "Did you mean 'Number'"),
        ("Number=Plur", "with a part of speech"),
    ],
)
def test_no_feature_is_dropped(features, message):
    with pytest.raises(ReinflectError, match=message):
        SLOTS.resolve(features)


def test_a_word_that_is_a_comparative_already_takes_that_feature():
    profile = Profile(closed=True, slots=["ADJ;SG", "ADJ;PL"], inherent={"Degree=Cmp": ["mejor"]})
    words = [Paradigm(lemma, "ADJ", {"ADJ;PL": [f"{lemma}es"]}) for lemma in ("mejor", "azul")]
    model, tags = Model(None, Contents.from_paradigms(profile, words)), "ADJ|Degree=Cmp|Number=Plur"
    assert model.inflect("Mejor", tags).form == "Mejores"
    assert [best.form for (best,) in model.predict([Row("mejor", "", tags), Row("azul", "", tags)])] == ["mejores", ""]


def test_a_token_is_inflected_as_what_its_lemma_is():
    words = [
        Paradigm("avea", "V", {"V;IND;PRS;3;SG": ["are"]}),
        Paradigm("avea", "AUX", {"AUX;3;SG": ["a"], "AUX;3;PL": ["au"]}),
        Paradigm("legat", "ADJ", {"ADJ;FEM;SG": ["legată"]}),
        Paradigm("de", "ADP", {"ADP": ["de"]}),
    ]
    model = Model(None, Contents.from_paradigms(Profile(closed=True, slots=list(SLOTS)), words))
    asked = {
        ("avea", "AUX|Mood=Ind|Number=Sing|Person=3|Tense=Pres"): "are",
        ("Avea", "AUX|Number=Plur|Person=3"): "Au",
        ("avea", "sg;3;aux"): "a",
        ("avea", "AUX|Number=Plur|Person=3|Voice=Pass"): "",
        ("legat", "VERB|Gender=Fem|Number=Sing|VerbForm=Part"): "legată",
        ("de", "ADP|AdpType=Prep"): "de",
    }
    assert [answer.form for answer in model.inflect_many(asked)] == list(asked.values())


def test_other_notations_are_not_taken_for_a_tokens():
    assert not any(map(is_universal, ["N;PL", "pos=V,mood=IND", "ADJ", "past|plural", "V"]))
    assert unimorph_tags("NOUN|Case=Acc,Nom|Gender=Fem|Number=Plur|Number[psor]=Sing") == (
        "N;NOM/ACC;PL;FEM;Number[psor]=Sing"
    )


def test_they_work_wherever_tags_do(ready):
    assert ready.inflect("elev", "NOUN|Gender=Fem|Number=Plur|Definite=Def").form == "elevele"
    assert ready.inflect("sueñ", "NOUN|Gender=Fem|Number=Plur|Definite=Def").form == "sueñii"  # a neuter, to a tagger
    assert list(ready.table("bailar", "VERB|Mood=Sub")) == ready.slots("V;SBJV")
    assert ready.analyze("sueño", pos="VERB")[0].lemma == "soñar"
    assert ready.change("fata", "Number=Plur").form == "fetele"
    assert ready.inflect("bailar", "V;PRS;1;SG", given={"VERB|Tense=Pres|Person=1": "baylo"}).form == "baylo"


def test_a_treebank_is_read_as_rows_and_can_be_trained_on():
    rows = [row for _, row in conllu_entries("dev.conllu", TREEBANK.splitlines())]
    assert rows == [
        Row("casa", "casas", "NOUN|Gender=Fem|Number=Plur"),
        Row("de", "de", "ADP|_"),
        Row("Ana", "Ana", "PROPN|_"),
    ]
    model = reinflect.train(rows, system="affix")
    assert model.inflect("mesa", "N;FEM;PL").form == model.inflect("mesa", rows[0].tags).form == "mesas"
    assert [guesses[0].form for guesses in model.predict(rows)] == ["casas", "de", "Ana"]
    with pytest.raises(ReinflectError, match=r"dev\.conllu:2: CoNLL-U has 10 columns"):
        list(conllu_entries("dev.conllu", ["# text", "1 Casas casa NOUN"]))
