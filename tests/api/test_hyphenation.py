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


@pytest.mark.parametrize(
    ("overrides", "text", "margins", "marked"),
    [
        (["te-atro"], "teatro", (1, 1), "te|atro"),
        (["Marina", "ma-ri-na"], "Marina marina MARINA", None, "Marina ma|ri|na MA|RI|NA"),
        (["l'a-mo-re"], "casa L'amore", None, "ca|sa L'a|mo|re"),
        (["ca-sa.es"], "casa.es cama.es", None, "ca|sa.es cama.es"),
    ],
)
def test_an_override_is_not_altered(ready_system, ready_contents, overrides, text, margins, marked):
    rows = [Row(word.replace("-", ""), word, "") for word in overrides]
    assert "|".join(Model(ready_system, ready_contents, overrides=rows).hyphenate(text, margins=margins)) == marked


@pytest.mark.parametrize(
    "kept",
    [
        *(
            "maria.lopez@correo.es",
            "https://dominio.es/camino_(mapa)?lema=casa",
            "www.dominio.es",
            "@usuario",
            "#camino",
        ),
        *("resumen.docx", "mi_variable", "/usuarios/maria", "C:\\Usuarios\\maria", "~/notas", ".perfil", "--salida"),
        *(
            '<tabla clase="a > casa">',
            "</tabla>",
            "<!-- una nota -->",
            "<code>una cosa</code>",
            "&numero;",
            "`una cosa`",
        ),
        *(
            "{usuario}",
            "{{ un usuario }}",
            "${usuario}",
            "$usuario",
            "%(numero)s",
            "{n, plural, one {cosa}}",
            "\\titulo",
        ),
        *("ca\u00admarote", "camari&oacute;n", "ca&shy;marote"),
    ],
)
def test_addresses_markup_and_placeholders_are_left_alone(ready, kept):
    assert ready.hyphenate(f"casa {kept} cama") == ["ca", f"sa {kept} ca", "ma"]


@pytest.mark.parametrize(
    "marked",
    ["<b>ca|sa</b>", "ca|sa/ca|ma", "ca|sa&nbsp;ca|ma", "[ca|sa](camino)", "a < ca|sa > b", "ca|sa. Ca|ma", "_ca|sa_"],
)
def test_the_prose_beside_them_is_split(ready, marked):
    assert "|".join(ready.hyphenate(marked.replace("|", ""))) == marked


def test_the_command_knows_a_tag_that_runs_over_lines(cli, toy_file):
    status, out, _ = cli("hyphenate", toy_file, stdin='<a\ntitulo="cama">casa</a>\n\ncama\n')
    assert (status, out) == (0, '<a\ntitulo="cama">ca-sa</a>\n\nca-ma\n')


def test_a_batch_answers_every_text(ready):
    first, missing, long = ready.hyphenate_many(["casa", None, "casa " + "a" * 251])
    assert (first, first.error) == (["ca", "sa"], "")
    assert (missing, missing.error) == ([], "Expected text, not None.")
    assert long == ["ca", "sa " + "a" * 251]
    assert "limit is 250" in long.error


def test_refusals(ready, make_system):
    with pytest.raises(ReinflectError, match="limit is 250"):
        ready.hyphenate("casa " + "a" * 251)
    with pytest.raises(ReinflectError, match="margin is 1"):
        ready.hyphenate("casa", margins=(0, 2))
    with pytest.raises(ReinflectError, match="does not hyphenate"):
        Model(make_system(kind="inflection")).hyphenate("casa")
    with pytest.raises(ReinflectError, match="only hyphenates"):
        Model(make_system(kind="hyphenation")).inflect("casa", "N;PL")
