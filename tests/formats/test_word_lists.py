import pytest

from reinflect.core.errors import ReinflectError
from reinflect.formats.word_lists import read_word_list


@pytest.fixture
def words(tmp_path):
    def read(text):
        (tmp_path / "words.txt").write_bytes(text.encode())
        return read_word_list(tmp_path / "words.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "casa\t1200\nperro\n",
        "\ufeffcasa 1200\r\n\r\nperro 1\r\n",
        "word,count\ncasa,1200\nperro,1\n",
        '"casa";"1,200"\n"perro";"1"\n',
        "   1200 casa\n      1 perro\n",
        "casa\t1000\nperro\t1.0\ncasa\t2e2\n",
    ],
)
def test_counted_lists(words, text):
    assert words(text) == {"casa": 1200, "perro": 1}


def test_running_text_keeps_marks_and_inner_signs(words):
    text = "«Cafe\u0301», l'eau et 12 sugi-sugi.\nहिन्दी, café: ma55ti21 en 1999\n'a'ole\nfin.\n"
    assert list(words(text)) == ["Café", "l'eau", "et", "sugi-sugi", "हिन्दी", "café", "ma55ti21", "en", "'a'ole", "fin"]


def test_a_file_without_words_is_refused(words):
    with pytest.raises(ReinflectError, match=r"words\.txt has no words"):
        words("12\n-\n")


@pytest.mark.parametrize(
    "text",
    [
        "My words, as counted\n\nword,count\ncasa,12\nmonto,1500\n",
        "count,word\n12,casa\n1500,monto\n",
        "word;count;remarks\ncasa;12;checked\nmonto;1.500;\n",
        "casa\t12\nmonto\t1\u202f500\n",
    ],
)
def test_a_counted_list_as_a_spreadsheet_saves_it(tmp_path, text):
    (tmp_path / "words.csv").write_text(text, encoding="utf-8")
    assert read_word_list(tmp_path / "words.csv") == {"casa": 12, "monto": 1500}


@pytest.mark.parametrize(
    "text",
    [
        "casa\t12\nmonto\t0.125\nperro\t1.500\n",
        "casa;12\nmonto;0,125\nperro;1,500\n",
        'casa,12\nmonto,"0,125"\nperro,"1,5"\n',
    ],
)
def test_fractions_beside_whole_counts(words, text):
    assert words(text) == {"casa": 12, "monto": 0.125, "perro": 1.5}
