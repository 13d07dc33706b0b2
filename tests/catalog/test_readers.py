"""Each source's reader, on small files in its format."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reinflect.catalog import readers
from reinflect.catalog.readers import READERS, find_reader, morfologik
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row

INFO = "# properties\nfsa.dict.separator=+\nfsa.dict.encoding=UTF-8\n"


def read(reader, text):
    Path("source").write_bytes(text.replace("|", "\t").encode())
    return find_reader(reader)([Path("source")])


def dictionary(entries):
    """An FSA5 trie of (form, lemma, tag) entries, with addresses of 3 bytes, and its info file."""
    trie = {}
    for form, lemma, tag in entries:
        node = trie
        for byte in b"+".join([form.encode(), bytes([65 + len(form.encode())]) + lemma.encode(), tag.encode()]):
            node = node.setdefault(byte, {})
    data = bytearray(8)

    def write(node):
        targets = [write(child) if child else 0 for child in node.values()]
        address = len(data)
        for number, (label, target) in enumerate(zip(node, targets, strict=True), 1):
            data.extend([label, *(target << 3 | 2 * (number == len(node)) | (not target)).to_bytes(3, "little")])
        return address

    data[4:8] = b"^" + (write(trie) << 3 | 2).to_bytes(3, "little")
    return automaton(b"\\fsa\x05_+\x03" + data)


def automaton(content):
    Path("words.dict").write_bytes(content)
    Path("words.info").write_text(INFO)
    return [Path("words.dict"), Path("words.info")]


def test_fsa5_with_targets_that_follow():
    arcs = b"".join(bytes([label, 6]) for label in b"ab+Bc+") + b"M\x01\x00" + b"N\x03\x00"
    files = automaton(b"\\fsa\x05_+\x02" + b"\0\0\0" + b"^\x06" + arcs)
    assert morfologik.entries(*files) == [("ab", "ac", "M"), ("ab", "ac", "N")]


def test_cfsa2_with_a_label_table_and_a_long_address():
    root = bytes([0x80, ord("x"), 0x40, ord("y"), 0x88, 0x01])  # x leads to the next node, y to address 136
    after_x = bytes([0xC1, 0xC0, ord("A"), 0xC1, 0x60, ord("N"), 0])
    after_y = bytes([0xC1, 0xC0, ord("B"), 0xC0, ord("z"), 0xC1, 0x60, ord("V"), 0])
    arcs = (bytes([0xC0, ord("^")]) + root + after_x).ljust(136, b"\0") + after_y
    files = automaton(b"\\fsa\xc6\0\0\x02\0+" + arcs)
    assert morfologik.entries(*files) == [("x", "x", "N"), ("y", "z", "V")]


def test_an_automaton_with_a_cycle_is_refused():
    files = automaton(b"\\fsa\x05_+\x02" + b"\0\0\0" + b"^\x06" + bytes([ord("a"), 5 << 3 | 2, 0]))
    with pytest.raises(ReinflectError, match=r"words\.dict is damaged"):
        morfologik.entries(*files)


def test_a_small_automaton_of_very_many_strings_is_refused_at_once():
    arcs = b"".join(bytes([label, 6]) for label in b"a+A+") + b"x\x04y\x06" * 20 + b"N\x03\x00"
    with pytest.raises(ReinflectError, match=r"words\.dict is damaged"):
        morfologik.entries(*automaton(b"\\fsa\x05_+\x02" + b"\0\0\0" + b"^\x06" + arcs))


def noun(lemma, gender, forms):
    slots = ["s3an", "s3aa", "s3ga", "p3an", "p3aa", "p3ga"]
    return [(form, lemma, f"S{gender}{slot}c000") for form, slot in zip(forms.split(), slots, strict=False)]


def test_romanian_nouns_gain_the_indefinite_genitive():
    files = dictionary(
        noun("casă", "f", "casă casa casei case casele caselor")
        + noun("istorie", "f", "istorie istoria istoriei istorii istoriile istoriilor")
        + noun("cheie", "f", "cheie cheia cheii chei cheile cheilor")
        + noun("treabă", "f", "treabă treaba trebii treburi treburile treburilor")
        + noun("braţ", "n", "braţ braţul braţului braţe braţele braţelor")
        + noun("aur", "n", "aur aurul aurului")
    )
    rows = find_reader("languagetool-nouns")(files)
    assert len(rows) == 5 * 8
    singular = [row.form for row in rows if row.tags == "N;GEN/DAT;SG;INDF"]
    assert singular == ["braț", "case", "chei", "istorii", "trebi"]
    assert Row("braț", "brațe", "N;GEN/DAT;PL;INDF") in rows


def test_a_noun_of_two_genders_has_variants_or_two_tables():
    files = dictionary(
        noun("corn", "m", "corn cornul cornului corni cornii cornilor")
        + noun("corn", "n", "corn cornul cornului coarne coarnele coarnelor")
    )
    plain, gendered = find_reader("languagetool-nouns")(files), find_reader("languagetool-nouns-gender")(files)
    assert (len(plain), len(gendered)) == (12, 16)
    assert {row.form for row in plain if row.tags == "N;NOM/ACC;PL;INDF"} == {"corni", "coarne"}
    assert Row("corn", "coarne", "N;NOM/ACC;PL;INDF;NEUT") in gendered


def test_imperatives_are_added_for_the_tables_lemmas_alone():
    Path("tables").write_text("regar\ttype=infinitive\tregar\n")
    files = dictionary([("riega", "regar", "VMM02S0"), ("riega", "regar", "VMIP3S0"), ("ve", "ir", "VMM02S0")])
    rows = find_reader("freeling-imperatives")([Path("tables"), *files])
    assert rows == [Row("regar", "regar", "V;NFIN"), Row("regar", "riega", "V;POS;IMP;2;SG")]


def test_romanian_verbs_are_repaired_and_need_all_six_slots():
    slots = [f"v.ind.prez.{person}{number}." for number in ("sg", "pl") for person in "123"]
    forms = ["cobor", "cobori", "coboară", "coborâm", "coborâţi", "coboară"]
    text = "".join(f"{form}|coborď|{slot}\n" for form, slot in zip(forms, slots, strict=True))
    rows = read("vene", f"\ufeff{text}cobor|coborď|v.ind.prez.1sg\nplouă|ploua|v.ind.prez.3sg.\n")
    assert len(rows) == 6
    assert rows[4] == Row("coborî", "coborâți", "V;IND;PRS;2;PL")


def test_syllable_lists_keep_words_with_one_sound_split():
    kept = "ca-să|casă|s.\r\n\ufeffo-raş|oraş\r\ni-ne-gal|inegal|\r\nin-e-gal|inegal|struc.\r\n"
    dropped = "ha-i-nă|haină|\nhai-nă|haină|\nA-na|Ana|\nma-să|mese|\np-om|pom|\n"
    assert [row.form for row in read("rosil", kept + dropped)] == ["ca-să", "i-ne-gal", "o-raș"]
    spanish = 'word,syllables\n"oía", "o-í-a"\n"tres", "t-res"\n"mesa", "ma-sa"\n'
    assert read("edfu", spanish) == [Row("oía", "o-í-a", "")]


@pytest.mark.parametrize(
    ("language", "slot", "tags"),
    [
        ("spanish", "type=participle:tense=present", "V.CVB;PRS"),
        ("spanish", "type=participle:tense=past", "V.PTCP;PST"),
        ("spanish", "person=1st:number=singular:tense=past:mood=indicative", "V;IND;PST;1;SG;PFV"),
        ("spanish", "person=2nd:number=plural:tense=imperfect:mood=indicative", "V;IND;PST;2;PL;IPFV"),
        ("spanish", "person=3rd:number=plural:tense=conditional:mood=indicative", "V;COND;3;PL"),
        ("spanish", "person=1st:number=singular:tense=imperfect-ra:mood=subjunctive", "V;SBJV;PST;1;SG;LGSPEC1"),
        ("spanish", "person=1st:number=singular:tense=imperfect-se:mood=subjunctive", "V;SBJV;PST;1;SG"),
        ("finnish", "type=participle:tense=present", "V.PTCP;PRS"),
        ("finnish", "mood=indicative:tense=past:person=2st:number=singular", "V;IND;PST;2;SG"),
        ("finnish", "type=infinitive:form=3:case=elative", "V;NFIN;LGSPEC3;IN+ABL"),
        ("finnish", "case=genative:number=plural", "N;GEN;PL"),
    ],
)
def test_durrett_slots_become_unimorph_tags(language, slot, tags):
    assert read(f"durrett-{language}", f"a|{slot}|b\n" * 2) == [Row("a", "b", tags)]


def test_prepared_rows_are_cached_until_the_source_changes(task, monkeypatch):
    calls = []
    monkeypatch.setattr(readers, "find_reader", lambda name: calls.append(name) or find_reader(name))
    slot = "case=genative:number=plural"
    mine = task('reader = "durrett-finnish"', train=f"talo|{slot}|talojen\n", test=f"työ|{slot}|töiden\n")
    first = mine.load()
    assert (mine.load(), len(calls)) == (first, 2)
    for entry in Path("cache/prepared").iterdir():
        entry.write_bytes(entry.read_bytes()[:-5])
    assert (mine.load(), len(calls)) == (first, 4)
    Path("test.tsv").write_text(f"suo\t{slot}\tsoiden\n")
    assert (mine.load().test, len(calls)) == ([Row("suo", "soiden", "N;GEN;PL")], 5)


def test_a_cache_that_cannot_be_written_only_warns(task, caplog):
    Path("cache").touch()
    data = task('reader = "rosil"\nkind = "hyphenation"', train="ca-să|casă|\n", test="ma-să|masă|\n").load()
    assert data.test == [Row("masă", "ma-să", "")]
    assert "Prepared data is not kept" in caplog.text


PIECES = [b"\t", b"\n", b",", b"a", b"a-a", b"\xff", b"type=infinitive", b"v.ind.prez.1sg."]


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(READERS)), st.lists(st.sampled_from(PIECES)))
def test_any_text_gives_rows_or_an_error(reader, pieces):
    Path("source").write_bytes(b"".join(pieces))
    try:
        assert all(isinstance(row, Row) for row in find_reader(reader)([Path("source")]))
    except ReinflectError as error:
        assert str(error).startswith(("source:", "The "))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from([b"\\fsa\x05", b"\\fsa\xc6", b""]), st.binary(max_size=40))
def test_any_bytes_give_entries_or_an_error(magic, content):
    try:
        assert all(len(entry) == 3 for entry in morfologik.entries(*automaton(magic + content)))
    except ReinflectError as error:
        assert str(error).startswith("words.dict is ")
