import pytest

from reinflect.baselines.affix import Affix
from reinflect.checks.entries import locate
from reinflect.completion.typos import likely_typos
from reinflect.system import Options


@pytest.fixture
def entries(tmp_path, stems):
    rows = "".join(f"{stem}r,{stem}o,{stem}s\n" for stem in stems[:8])
    (tmp_path / "in.csv").write_text(f"lemma,1sg,2sg\nhablar,hbalao,hablas\n{rows}")
    return locate(tmp_path / "in.csv").entries


def test_a_typo_is_the_least_likely_form(entries):
    first = likely_typos(entries, Options(), system="affix")[0]
    assert first.place.endswith("in.csv:B2") and first.message.endswith("expected hablao")


def test_an_interrupt_ends_the_other_trainings(entries, monkeypatch):
    finished = []

    def fit(data, options):
        if options.seed == 1:
            raise KeyboardInterrupt
        for step in range(2_000_000):
            options.progress("Training", step, 2_000_000)
        finished.append(options.seed)

    monkeypatch.setattr(Affix, "fit", fit)
    with pytest.raises(KeyboardInterrupt):
        likely_typos(entries, Options(), system="affix")
    assert finished == []
