import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from reinflect.completion.classes import find_classes
from reinflect.completion.tables import LEMMA, Table
from reinflect.rules.precedents import Precedents, edits

SHEET = """lemma,gender,1sg,1pl,3sg
cantar,a,canto,cantamos,canta
pensar,b,pienso,pensamos,piensa
hablar,a,hablo,hablamos,
cerrar,b,,cerramos,cierra
mirar,a,miro,miramos,mira
comer,c,como,comemos,come
tomar,,,tomamos,
nadar,,,,
"""


def test_a_sheet_s_classes_their_telling_cell_and_the_undecided_lemma(cli, tmp_path):
    (tmp_path / "in.csv").write_text(SHEET)
    found = json.loads(cli("classes", tmp_path / "in.csv", "--json").out)
    members = [set(own["members"]) - {"tomar"} for own in found["classes"]]
    assert sorted(members, key=len) == [{"comer"}, {"pensar", "cerrar"}, {"cantar", "mirar", "hablar"}]
    assert found["telling"] == [{"slot": "1sg", "share": 1}]
    assert found["undecided"] == [{"lemma": "tomar", "ask": "1sg"}]
    assert found["classes"][-1]["sample"] == {
        "lemma": "comer",
        "forms": {"1sg": ["como"], "1pl": ["comemos"], "3sg": ["come"]},
    }
    out = cli("classes", tmp_path / "in.csv").out
    assert "like comer (lemmas: 1; gender c)" in out and "tomar?" in out and "without a form to go by: 1" in out


def test_a_model_has_the_classes_of_its_training_tables(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(SHEET)
    assert cli("train", "in.csv", "-o", "model.safetensors", "--system", "affix").status == 0
    of_sheet, of_model = (json.loads(cli("classes", name, "--json").out) for name in ("in.csv", "model.safetensors"))
    assert [set(own["members"]) for own in of_model["classes"]] == [set(own["members"]) for own in of_sheet["classes"]]
    assert cli("classes", "in.csv", "--language", "spa").status == 2


@given(st.lists(st.dictionaries(st.sampled_from("1234"), st.sampled_from("xyz"), min_size=1), max_size=10))
def test_members_never_disagree_and_the_telling_slots_part_all_classes_that_do(endings):
    tables = [
        Table({LEMMA: (f"w{number}",), **{slot: (f"w{number}{end}",) for slot, end in own.items()}})
        for number, own in enumerate(endings)
    ]
    found = find_classes(tables)
    assert sorted(number for own in found.classes for number in own.members) == list(range(len(tables)))
    merged = [{(slot, end) for number in own.members for slot, end in endings[number].items()} for own in found.classes]
    assert all(len(dict(cells)) == len(cells) for cells in merged)
    for one in map(dict, merged):
        for other in map(dict, merged):
            differing = {slot for slot in one if other.get(slot, one[slot]) != one[slot]}
            assert not differing or differing & {telling.slot for telling in found.telling}


def test_precedents_share_the_change_and_the_longest_ending():
    pairs = [("cerrar", "cierro"), ("cantar", "canto"), ("hablar", "hablo"), ("saltar", "salto"), ("montar", "monto")]
    precedents = Precedents(pairs)
    assert precedents.of("montar", "monto") == (("cantar", "canto"), ("saltar", "salto"))
    assert list(map(str, precedents.of("pensar", "pienso"))) == ["cerrar → cierro"]
    assert precedents.of("ir", "voy") == ()
    assert edits("amua", "anaamua") == edits("soma", "anasoma")
    assert edits("buku", "buku-buku") == edits("anak", "anak-anak")
