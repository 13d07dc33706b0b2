import pytest
from ready_models.lexicon import labels
from ready_models.references import phrases
from ready_models.spanish_verbs import conjugate

import reinflect
from reinflect import ReinflectError


def forms(model, lemma, tags):
    """Of the slots that have these features, and none of those that mark a further kind of slot."""
    further = {"PRF", "LGSPEC2", "SPRL"} - set(tags.split(";"))
    table = model.table(lemma, tags)
    return ", ".join(answer.form for slot, answer in table.items() if further.isdisjoint(slot.split(";")))


def rows(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


@pytest.mark.parametrize(
    ("lemma", "tags", "expected"),
    [
        ("regar", "V;IND;PRS", "riego, riegas, riega, regamos, regáis, riegan"),
        ("ser", "V;IND;PRS", "soy, eres, es, somos, sois, son"),
        ("ser", "V;IPFV", "era, eras, era, éramos, erais, eran"),
        ("ir", "V;PFV", "fui, fuiste, fue, fuimos, fuisteis, fueron"),
        ("ir", "V;POS;IMP", "ve, vaya, vamos, id, vayan"),
        ("ir", "V;NEG;IMP", "no vayas, no vaya, no vayamos, no vayáis, no vayan"),
        ("estar", "V;SBJV;PRS", "esté, estés, esté, estemos, estéis, estén"),
        ("haber", "V;IND;PRS", "he, has, ha, hemos, habéis, han"),
        ("haber", "V;COND", "habría, habrías, habría, habríamos, habríais, habrían"),
        ("deshacer", "V;PFV", "deshice, deshiciste, deshizo, deshicimos, deshicisteis, deshicieron"),
        ("mantener", "V;POS;IMP", "mantén, mantenga, mantengamos, mantened, mantengan"),
        ("prever", "V;IND;PRS", "preveo, prevés, prevé, prevemos, prevéis, prevén"),
        ("bendecir", "V;IND;FUT;SG", "bendeciré, bendecirás, bendecirá"),
        ("traducir", "V;SBJV;FUT;PL", "tradujéremos, tradujereis, tradujeren"),
        ("devolver", "V.PTCP", "devuelto, devuelta, devueltos, devueltas"),
        ("dormir", "V.CVB", "durmiendo"),
        ("lápiz", "N", "lápiz, lápices"),
        ("examen", "N", "examen, exámenes"),
        ("régimen", "N", "régimen, regímenes"),
        ("crisis", "N", "crisis, crisis"),
        ("país", "N;MASC", "país, países"),
        ("francés", "ADJ", "francés, francesa, franceses, francesas"),
        ("español", "ADJ", "español, española, españoles, españolas"),
        ("mejor", "ADJ", "mejor, mejor, mejores, mejores"),
    ],
)
def test_forms(spanish, lemma, tags, expected):
    assert forms(spanish, lemma, tags) == expected


def test_the_network_inflects_words_that_no_source_holds(spanish):
    pairs = [("guglizar", "V;IND;PST;1;SG;PFV"), ("reentretener", "V;IND;FUT;3;PL"), ("tuiterización", "N;PL")]
    answers = spanish.inflect_many(pairs)
    assert [answer.form for answer in answers] == ["guglicé", "reentretendrán", "tuiterizaciones"]
    assert {answer.source for answer in answers} == {"network"}


def test_every_common_verb_has_its_whole_table_right(spanish):
    tables = {lemma: conjugate(lemma) for lemma in labels("spa-verbs")["common"].split()}
    expected = {(lemma, slot): cell[0] for lemma, table in tables.items() for slot, cell in table.items()}
    assert {(answer.lemma, answer.tags): answer.form for answer in spanish.inflect_many(expected)} == expected


@pytest.mark.parametrize(
    ("lemma", "tags", "form", "variants"),
    [
        ("regar", "V;SBJV;PST;1;SG", "regase", ("regara",)),
        ("regar", "V;SBJV;PST;1;SG;LGSPEC1", "regara", ("regase",)),
        ("imprimir", "V.PTCP;PST;MASC;SG", "impreso", ("imprimido",)),
        ("haber", "V;IND;PRS;3;SG", "ha", ("hay",)),
    ],
)
def test_variants(spanish, lemma, tags, form, variants):
    answer = spanish.inflect(lemma, tags)
    assert (answer.form, answer.variants) == (form, variants)


def test_an_override_wins_in_its_slot_and_in_the_tenses_made_of_it(spanish):
    own = reinflect.load("spa", overrides=[("imprimir", "imprimido", "V.PTCP;PST;MASC;SG")])
    assert spanish.inflect("imprimir", "V.PTCP;PST;MASC;SG").source == "dictionary"
    answers = own.inflect_many([("imprimir", "V.PTCP;PST;MASC;SG"), ("imprimirse", "V;IND;PRS;PRF;3;SG")])
    assert [(answer.form, answer.source) for answer in answers] == [
        ("imprimido", "override"),
        ("se ha imprimido", "override"),
    ]


@pytest.mark.parametrize(
    ("lemma", "tags", "cause"),
    [
        ("hogar", "V;IND;PRS;PRF;1;SG", "is a noun, not a verb"),
        ("oir", "V;IND;PRS;1;SG", "'oír'"),
        ("casas", "N;SG", "'casa'"),
        ("libro", "N;FEM;PL", "is MASC, not FEM"),
        ("el perro", "N;PL", "without an article"),
        ("casa-", "N;PL", "without a word on each side"),
        ("http://a.b", "N;PL", "is not a word"),
    ],
)
def test_what_is_not_covered_is_refused_with_the_cause(spanish, lemma, tags, cause):
    with pytest.raises(ReinflectError, match=cause):
        spanish.inflect(lemma, tags)


def test_a_phrase_whose_head_cannot_be_told_says_so(spanish):
    answer = spanish.inflect("zorbo plufa", "N;PL")
    assert answer.confidence < 0.6
    assert "may not be the head" in answer.note


def test_the_dictionary_has_genders_and_frequencies(spanish):
    (hand,), (rare,) = spanish.lookup("mano"), spanish.lookup("manivela")
    assert (hand.pos, hand.gender) == ("N", "FEM")
    assert hand.frequency > 100 * rare.frequency > 0


@pytest.mark.parametrize(
    ("lemma", "part"),
    [
        ("regar", "V"),
        ("lugar", "N"),
        ("mujer", "N"),
        ("hermoso", "ADJ"),
        ("lavarse", "V"),
        ("echar de menos", "V"),
        ("ser humano", "N"),
        ("DVD", "N"),
        ("anglo-americano", "ADJ"),
    ],
)
def test_table_infers_the_part_of_speech(spanish, lemma, part):
    assert next(iter(spanish.table(lemma))).partition(";")[0] == part


def test_analysis(spanish):
    assert spanish.analyze("riegues")[0][:2] == ("regar", "V;SBJV;PRS;2;SG")
    assert {analysis.lemma for analysis in spanish.analyze("fueron")[:2]} == {"ser", "ir"}


def test_syllables_are_not_line_breaks(spanish):
    words = ["o-í-a", "a-é-re-o", "cons-truir", "a-ve-ri-güéis", "bú-ho", "pe-rro", "U-ru-guay", "te-le-ob-je-ti-vo"]
    words += ["an-ti-in-fla-ma-to-rio", "chi-i-ta", "du-un-vi-ro", "py-me", "by-pass", "vein-tiún"]
    words += ["sub-ra-yar", "sub-ru-ti-na", "sub-lu-nar", "su-bli-me", "sub-re-gis-tros", "an-ti-in-su-li-na"]
    assert ["-".join(parts) for parts in spanish.hyphenate_many(word.replace("-", "") for word in words)] == words
    assert spanish.hyphenate("aéreo", margins=(2, 2)) == ["aé", "reo"]


CELLS = """
Pérez | N;PL | Pérez
juez | N;FEM;PL | juezas
regar | V;IND;PRS;PRF;1;SG | he regado
regar | V;IND;PST;PRF;1;SG | había regado
regar | V;IND;FUT;PRF;1;SG | habré regado
regar | V;COND;PRF;1;SG | habría regado
regar | V;SBJV;PRS;PRF;1;SG | haya regado
regar | V;SBJV;PST;PRF;1;SG | hubiese regado
guglizar | V;IND;PRS;PRF;3;PL | han guglizado
lavarse | V;IND;PRS;1;SG | me lavo
Lavarse | V;IND;PRS;PRF;1;PL | Nos hemos lavado
lavarse | V;POS;IMP;2;SG | lávate
lavarse | V;POS;IMP;1;PL | lavémonos
lavarse | V;NEG;IMP;2;SG | no te laves
lavarse | V;NFIN;PRF | haberse lavado
vestirse | V;POS;IMP;2;PL | vestíos
irse | V;POS;IMP;2;PL | idos
detenerse | V;POS;IMP;2;SG | detente
cuidarse | V;POS;IMP;2;SG | cuídate
reírse | V.CVB;PRS | riéndose
poder | V;IND;PRS;2;SG;LGSPEC2 | podés
ser | V;IND;PRS;2;SG;LGSPEC2 | sos
tener | V;POS;IMP;2;SG;LGSPEC2 | tené
sentarse | V;POS;IMP;2;SG;LGSPEC2 | sentate
rico | ADJ;FEM;PL;SPRL | riquísimas
amable | ADJ;MASC;SG;SPRL | amabilísimo
niño | N;FEM;PL | niñas
profesor | N;FEM;SG | profesora
actor | N;FEM;PL | actrices
brelador | N;FEM;PL | breladoras
hermoso | N;FEM;PL | hermosas
gran escritor | N;FEM;SG | gran escritora
cometa roja | N;PL | cometas rojas
Banco Central | N;PL | Bancos Centrales
CASA | N;PL | CASAS
workshop | N;PL | workshops
"""
READINGS = """
fue | ser | V;IND;PST;3;SG;PFV
voy | ir | V;IND;PRS;1;SG
es | ser | V;IND;PRS;3;SG
dijo | decir | V;IND;PST;3;SG;PFV
hará | hacer | V;IND;FUT;3;SG
dímelo | decir | V;POS;IMP;2;SG
hacerlo | hacer | V;NFIN
pasarlo | pasar | V;NFIN
levántate | levantar | V;POS;IMP;2;SG
altísimo | alto | ADJ;MASC;SG;SPRL
sé | saber | V;IND;PRS;1;SG
corona | corona | N;SG
las | el | ART
fué | ser | V;IND;PST;3;SG;PFV
vete | ir | V;POS;IMP;2;SG
hablás | hablar | V;IND;PRS;2;SG;LGSPEC2
he regado | regar | V;IND;PRS;PRF;1;SG
no te laves | lavarse | V;NEG;IMP;2;SG
fines de semana | fin de semana | N;PL
buenas noticias | buena noticia | N;PL
"""
MISSED = ["AVE"]  # also an everyday word


@pytest.mark.parametrize(("lemma", "tags", "form"), rows(CELLS))
def test_cells(spanish, lemma, tags, form):
    assert spanish.inflect(lemma, tags).form == form


@pytest.mark.parametrize(("form", "lemma", "tags"), rows(READINGS))
def test_first_readings(spanish, form, lemma, tags):
    assert spanish.analyze(form)[0][:2] == (lemma, tags)


def test_the_development_phrases(spanish):
    items = [row for _, row in phrases("spa", "dev")]
    answers = spanish.inflect_many(items)
    assert [row.lemma for row, own in zip(items, answers, strict=True) if own.form not in row.form.split("/")] == MISSED


def test_a_short_word_in_capitals_may_be_an_acronym(spanish):
    short, long = (spanish.inflect(lemma, "N;PL") for lemma in ("AVE", "VENTANA"))
    assert (short.form, short.confidence, long.form, long.confidence) == ("AVES", 0.7, "VENTANAS", 1)
    assert "not for an acronym" in short.note
