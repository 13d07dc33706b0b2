from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row
from reinflect.core.splitting import split_by_lemma
from reinflect.core.tables import by_item, table_key
from reinflect.formats.reading import read, read_counts, read_ratings, read_words
from reinflect.formats.writing import write_rows, write_unimorph

ROWS = [Row("cânta", "să cânt", "V;SBJV;1;SG"), Row("casă", "case", "N;PL")]
CLEAN = "cânta\tsă cânt\tV;SBJV;1;SG\ncasă\tcase\tN;PL\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "rows.tsv").write_bytes(text.encode(encoding))
        return tmp_path / "rows.tsv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n\t\t\n \n"),
        CLEAN.replace("\n", "\t\n"),
        CLEAN.replace("\t", " \t "),
        CLEAN.replace("\ncasă", "\n\ufeffcasă"),
        CLEAN.replace("N;PL", '"N;PL"'),
        "My words\n\nLEMMA\tForm\tFeatures\n" + CLEAN,
        '"cânta"\t"să cânt"\t"V;SBJV;1;SG"\n"casă"\t"case"\t"N;PL"\n',
        "cânta\tV;SBJV;1;SG\tsă cânt\ncasă\tN;PL\tcase\n",
        "\tcânta\tsă cânt\tV;SBJV;1;SG\n\tcasă\tcase\tN;PL\n",
        "tags\tnote\tform\tlemma\nV;SBJV;1;SG\t\tsă cânt\tcânta\nN;PL\tseen\tcase\tcasă\n",
        "cânta\tsă cânt\tV;SBJV;1;SG\t1\t0.9\ncasă\tcase\tN;PL\t1\t1e-05\n",
        "cânta\tsă cânt\tV|SBJV;1;SG\tsă cânt|-\ncasă\tcase\tN|PL\tcas|e\n",
        "cânta\tsă cânt\tV;SBJV;1;SG\t12\ncasă\tcase\tN;PL\n",
        "lemma,form,tags\ncânta,să cânt,V;SBJV;1;SG\ncasă,case,N;PL\n",
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(saved, text):
    assert read(saved(text)) == ROWS


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("kedi\tN;DAT(PL;PSS(1,SG))\tkedilerime", ("kedi", "kedilerime", "N;DAT(PL;PSS(1,SG))")),
        ("gato\tN;PL", ("gato", "", "N;PL")),
        ("gato\t\tN;PL", ("gato", "", "N;PL")),
        ("gato\tN;PL\t", ("gato", "", "N;PL")),
        ("gato\tplural\tgatos", ("gato", "gatos", "plural")),
        ("go\twent\tpast", ("go", "went", "past")),
        ("gato\tpos=N,num=PL\tgatos", ("gato", "gatos", "pos=N,num=PL")),
        ("pos=N,num=PL\tgatos\tpos=N,num=SG\tgato", ("gatos", "gato", "pos=N,num=SG;FROM(pos=N,num=PL)")),
        ("lemma\tlemmas\tN;PL", ("lemma", "lemmas", "N;PL")),
        ("comer\tcomes / comés\tV;2;SG", ("comer", "comes / comés", "V;2;SG")),
        ("gato\tNOUN|Number=Plur\tgatos", ("gato", "gatos", "NOUN|Number=Plur")),
        ("root\troots\tplural", ("root", "roots", "plural")),
        ("llover\t-\tV;1;SG", ("llover", "-", "V;1;SG")),
    ],
)
def test_layouts(saved, text, row):
    assert read(saved(text)) == [row]


def test_text_is_literal_and_a_missing_lemma_is_located(saved):
    text = 'none\tnones\tN;PL\nNA\tNAs\tN;PL\n"ok\t"oks\tN;PL\n'
    assert [row[:2] for row in read(saved(text))] == [("none", "nones"), ("NA", "NAs"), ('"ok', '"oks')]
    with pytest.raises(ReinflectError, match=r"rows\.tsv:4: the lemma is missing"):
        read(saved(text + "\tcats\tN;PL\n"))


@pytest.mark.parametrize("line", ["Lemma\tLemmata\tN;PL", "lempi\tlemma\tN;PL", "lemma\t\tN;PL"])
def test_the_word_lemma_is_no_header(saved, line):
    assert read(saved(f"{line}\n{CLEAN}")) == [tuple(line.split("\t")), *ROWS]


def test_options(saved):
    path = saved("gato\tgatos \tN;PL\ngato\t\tN;SG\n")
    assert read(path, attested=True) == [("gato", "gatos", "N;PL")]
    assert [row.form for row in read(path, trim=False)] == ["gatos ", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no rows"),
        (CLEAN + "gato\tgatos\n", r":3: expected 3 columns \(lemma, form, tags\) but found 2"),
        (CLEAN + "gato\tgatos\tN;PL\tmore\n", ":3: expected 3 columns"),
        (CLEAN + "gato\tgatos\t\n", ":3: the tags are missing"),
        ("gato\tgatos\tN;PL\n\tcats\tN;PL\n", ":2: the lemma is missing"),
        ("verb\tform\ttags\n" + CLEAN, ":1: no column is headed 'lemma'"),
        ("My words\n" + CLEAN, ":1: .*needs a header row"),
        ("N;PL\tgato\tgatos\n", ":1: the tags come first"),
        ("gato gatos N;PL\n", ":1: the line has no tab"),
        (CLEAN + "a" * 251 + "\tb\tN\n", ":3: .*at most 250"),
        pytest.param("a" * 1_000_001, ":1: the line is longer", id="endless line"),
    ],
)
def test_bad_rows_are_located(saved, text, message):
    with pytest.raises(ReinflectError, match=message):
        read(saved(text))


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16", "utf-16-le"])
def test_another_encoding_is_named_and_not_guessed(saved, encoding):
    path = saved(CLEAN, encoding)
    with pytest.raises(ReinflectError, match=r"rows\.tsv:1: .*--encoding"):
        read(path)
    assert read(path, encoding) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        "a\tas\tN;PL\t3\nb\tbs\tN;PL\t\na\tas\tN;PL\t1.5\n",
        "Freq\tlemma\tform\ttags\n4.5\ta\tas\tN;PL\n0\tb\tbs\tN;PL\n",
        "lemma,form,tags,count\na,as,N;PL,4.5\nb,bs,N;PL\n",
    ],
)
def test_counts(saved, text):
    assert read_counts(saved(text)) == {("a", "as", "N;PL"): 4.5, ("b", "bs", "N;PL"): 0}
    assert read_counts(saved(CLEAN)) == {}
    with pytest.raises(ReinflectError, match=r"rows\.tsv:\w+: a count is a number .* not '-\d"):
        read_counts(saved(text.replace("3", "-3").replace("4.5", "-4")))


def test_thousands_in_counts(saved):
    rows = "a\tas\tN;PL\t{}\nb\tbs\tN;PL\t12\n"
    assert [read_counts(saved(rows.format(text)))["a", "as", "N;PL"] for text in ("1,405", "1 405")] == [1405, 1405]
    with pytest.raises(ReinflectError, match=r":1: the point in 1\.405"):
        read_counts(saved(rows.format("1.405")))


def test_ratings_are_averaged(saved):
    rows = "a\tas\tN;PL\t-1\na\tas\tN;PL\t2\nb\tbs\tN;PL\t\n"
    assert read_ratings(saved(rows)) == {("a", "as", "N;PL"): 0.5}
    headed = saved(f"lemma\tform\ttags\tRating\n{rows}")
    assert (read_ratings(headed), read_counts(headed)) == ({("a", "as", "N;PL"): 0.5}, {})


def test_a_treebank_gives_its_words(tmp_path):
    (tmp_path / "a.conllu").write_text("# text\n1\tGatos\tgato\tNOUN\t_\tNumber=Plur\t0\troot\t_\t_\n")
    assert read(tmp_path / "a.conllu") == [("gato", "gatos", "NOUN|Number=Plur")]


def test_unimorph_has_an_empty_line_after_each_table(tmp_path):
    write_unimorph(tmp_path / "ron", [ROWS[1], ROWS[0], Row("casă", "casă", "N;SG"), ROWS[0], Row("x", "", "N")])
    assert (tmp_path / "ron").read_text(
        "utf-8"
    ) == "casă\tcase\tN;PL\ncasă\tcasă\tN;SG\n\ncânta\tsă cânt\tV;SBJV;1;SG\n\n"


def test_word_lists(saved):
    assert read_words(saved("\ufeffa-é-re-o\r\n\r\nsol\ncasa\tca-sa\t\n")) == [
        ("aéreo", "a-é-re-o", ""),
        ("sol", "sol", ""),
        ("casa", "ca-sa", ""),
    ]
    with pytest.raises(ReinflectError, match=":2: expected one hy-phen-at-ed word"):
        read_words(saved("sol\ncasa\tco-sa\n"))


def test_a_failed_write_leaves_the_earlier_file(tmp_path):
    path = tmp_path / "out.tsv"
    write_rows(path, ROWS)
    with pytest.raises(ReinflectError, match="holds a tab"):
        write_rows(path, [ROWS[0], Row("a", "b\tc", "N")])
    assert path.read_text("utf-8") == CLEAN
    assert list(tmp_path.iterdir()) == [path]


def test_grouping():
    rows = [Row("é", "a", "V;PL"), Row("e\u0301", "b", "PL;V"), Row("é", "c", "V.PTCP"), Row("é", "d", "N;PL")]
    assert [len(group) for group in by_item(rows).values()] == [2, 1, 1]
    assert list(Counter(map(table_key, rows)).values()) == [3, 1]


@given(st.integers(3, 40), st.integers())
def test_a_split_parts_the_lemmas_whatever_the_order_of_rows(count, seed):
    rows = [Row(f"w{number}", "x", tags) for tags in ("SG", "PL") for number in range(count)]
    parts = split_by_lemma(rows, (0.8, 0.1, 0.1), seed)
    assert all(parts)
    assert sorted(row for part in parts for row in part) == sorted(rows)
    assert sum(len({row.lemma for row in part}) for part in parts) == count
    assert [part[::-1] for part in split_by_lemma(rows[::-1], (0.8, 0.1, 0.1), seed)] == parts


WORDS = st.text(st.characters(categories=["Ll", "Lo", "Mn"]) | st.sampled_from('"#,-/'), min_size=1, max_size=8)


@given(st.lists(st.builds(Row, WORDS, WORDS, st.sampled_from(["N;PL", "V;NOM(1,SG)"])), min_size=1), st.booleans())
def test_written_rows_read_back(tmp_path_factory, rows, tags_second):
    path = tmp_path_factory.getbasetemp() / "round.tsv"
    write_rows(path, rows, ("lemma", "tags", "form") if tags_second else Row._fields)
    assert read(path) == rows
