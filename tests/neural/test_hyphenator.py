from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reinflect.core.rows import hyphenated
from reinflect.neural.decoding.hyphenator import HyphenationEnsemble
from reinflect.neural.system import NeuralSystem
from reinflect.system import Dataset


@pytest.fixture(scope="module")
def words(toy):
    stems = list(dict.fromkeys(row.lemma[:3] for row in toy.train))
    return [f"{first}-{second[:2]}-{second[2]}a" for first, second in zip(stems, stems[::-1], strict=True)]


@pytest.fixture(scope="module")
def trained(toy, words, tmp_path_factory):
    path = tmp_path_factory.mktemp("hyphenator") / "model"
    model = NeuralSystem.fit(
        Dataset(train=list(map(hyphenated, words[:70])) * 72, kind="hyphenation"), toy.options({"holdout": "0"})
    )
    replace(model, hyphenator=replace(model.hyphenator, sure=0.9)).save(path)
    return NeuralSystem.load(path)


def test_it_splits_new_words(trained, words):
    assert trained.hyphenate([word.replace("-", "") for word in words[70:]]) == words[70:]


def test_case_and_unicode_spelling_are_kept(trained):
    assert trained.hyphenate(["BAKTUMA", "", "a"]) == ["BAK-TU-MA", "", "a"]
    composed, decomposed = trained.hyphenate(["b\u00e1ktuma", "ba\u0301ktuma"])
    assert decomposed == composed.replace("\u00e1", "a\u0301")
    assert "-" in composed


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text("baktumİ\u0301\u20dd語🙂 \0", max_size=7), min_size=3, max_size=6))
def test_it_adds_hyphens_and_nothing_else(trained, texts):
    for text, marked in zip(texts, trained.hyphenate(texts), strict=True):
        assert marked.replace("-", "") == text
        assert not marked.startswith("-")
        assert not {"-\u0301", "-\u20dd"} & {marked[at : at + 2] for at in range(len(marked))}


def test_the_first_pass_answers_only_where_it_is_sure(trained):
    whole, texts = trained.hyphenator, ["baktuma", "dimnola", "aaaaaaa", "ttt", "ж語ж語", "bababab"]
    small, members = (
        HyphenationEnsemble([whole.first_pass]).predict(texts),
        HyphenationEnsemble(whole.members[:1]).predict(texts),
    )
    sure = sorted(guess.probability for guess in small)[3] * (1 - 1e-6)
    expected = [first if first.probability >= sure else second for first, second in zip(small, members, strict=True)]
    assert whole.sure == 0.9
    assert expected not in (small, members)
    assert HyphenationEnsemble(whole.members[:1], whole.first_pass, sure).predict(texts) == [
        (form, pytest.approx(p, abs=1e-4)) for form, p in expected
    ]


def test_a_second_member_is_asked_only_while_the_answer_is_unsure(trained):
    members, texts = trained.hyphenator.members, ["baktuma", "aaaaaaa", "ж語ж語"]
    first = HyphenationEnsemble(members[:1]).predict(texts)
    assert HyphenationEnsemble(members, sure=1e-9).predict(texts) == first
    both, swapped = (HyphenationEnsemble(order, sure=1.1).predict(texts) for order in (members, members[::-1]))
    assert both == swapped != first
