import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reinflect import Model, ReinflectError, Row


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("oía", "o|í|a"),
        ("aéreo", "a|é|re|o"),
        ("AÉREO", "A|É|RE|O"),
        (nfd("aéreo"), nfd("a|é|re|o")),
        ("să facem", "să fa|cem"),
        ("Ştiinţa ştiință", "Ştiinţa şti|in|ță"),
        ("¿Casa-cama, 42  veces?", "¿Ca|sa-ca|ma, 42  ve|ces?"),
        ("", ""),
    ],
)
def test_syllables_leave_all_else_alone(ready, text, marked):
    assert "|".join(ready.hyphenate(text)) == marked


@pytest.mark.parametrize(
    ("word", "margins", "marked"),
    [
        ("aéreo", (2, 2), "aé|reo"),
        ("teatro", (1, 1), "tea|tro"),
        ("amapola", (2, 3), "ama|pola"),
        ("oía", (1, 1), "oía"),
    ],
)
def test_line_breaks_keep_margins_and_vowels_together(ready, word, margins, marked):
    assert "|".join(ready.hyphenate(word, margins=margins)) == marked


@given(st.text() | st.text("acésİß\u0301\u0327 -"), st.none() | st.just((1, 2)))
def test_the_pieces_join_to_the_text(ready, text, margins):
    pieces = ready.hyphenate(text, margins=margins)
    assert "".join(pieces) == text
    assert all(pieces)
    assert not any(unicodedata.combining(piece[0]) for piece in pieces[1:])


def test_an_override_wins(ready_system):
    assert Model(ready_system, overrides=[Row("teatro", "Tea-tro", "")]).hyphenate("teatro") == ["tea", "tro"]


def test_refusals(ready, make_system):
    with pytest.raises(ReinflectError, match="limit is 250"):
        ready.hyphenate("casa " + "a" * 251)
    with pytest.raises(ReinflectError, match="margin is 1"):
        ready.hyphenate("casa", margins=(0, 2))
    with pytest.raises(ReinflectError, match="does not hyphenate"):
        Model(make_system(hyphenator=None)).hyphenate("casa")
    with pytest.raises(ReinflectError, match="only hyphenates"):
        Model(make_system(inflector=None)).inflect("casa", "N;PL")
