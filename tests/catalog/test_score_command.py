"""`reinflect score`."""

import json
import math
from pathlib import Path
from types import SimpleNamespace

import pytest

RATED = "wug\twugs\tN;PL\t7\nwug\twugen\tN;PL\t2.5\nwug\twuggles\tN;PL\t3\nwug\twuggers!\tN;PL\t-1\n"


@pytest.fixture
def shorter_is_likelier(monkeypatch):
    def score(rows, known):
        return [-len(row.form) if row.form.isalpha() else math.nan for row in rows]

    monkeypatch.setattr("reinflect.api.loading.load", lambda *_, **__: SimpleNamespace(score=score))


def test_ratings_are_correlated_by_rank_over_the_rows_that_have_a_score(cli, shorter_is_likelier):
    Path("rated.tsv").write_text(RATED)
    status, out, err = cli("score", "model", "rated.tsv")
    assert (status, out.splitlines()[::3]) == (0, ["wug\twugs\tN;PL\t-4.0000", "wug\twuggers!\tN;PL\tnan"])
    assert "cannot be scored: 1, such as wug wuggers!" in err
    assert "ratings: 0.500, over 3 forms" in err
    printed = json.loads(cli("score", "model", "rated.tsv", "--json").out)
    assert [row["log_probability"] for row in printed["rows"]] == [-4, -5, -7, None]
    assert printed["spearman"] == pytest.approx(0.5)


def test_rows_without_ratings_are_only_scored(cli, shorter_is_likelier):
    assert cli("score", "model", "-", stdin="wug\twugs\tN;PL\n") == (0, "wug\twugs\tN;PL\t-4.0000\n", "")
    assert "has no forms to score" in cli("score", "model", "-", stdin="wug\tN;PL\n").err


@pytest.mark.slow
def test_a_ready_model_prefers_the_regular_plural_of_a_made_up_word(cli):
    out = cli("score", "spa", "-", stdin="blunto\tbluntos\tN;PL\nblunto\tbluntoes\tN;PL\n").out
    regular, odd = (float(line.split("\t")[3]) for line in out.splitlines())
    assert odd < -3 < -0.5 < regular <= 0
