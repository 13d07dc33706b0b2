"""The catalogue on the public data."""

import hashlib

import pytest

from reinflect.catalog.readers import morfologik
from reinflect.catalog.sources import fetch
from reinflect.catalog.tasks import find_task, find_tasks
from reinflect.catalog.unimorph import read_language
from reinflect.core.errors import ReinflectError
from reinflect.core.tags import features

pytestmark = [pytest.mark.mirror, pytest.mark.usefixtures("mirror")]


@pytest.mark.parametrize(
    ("name", "lemmas", "slots", "test_slots"),
    [
        ("romanian/verbs", [5475, 338, 1464], 6, 6),
        ("romanian/verbs-given", [5475, 338, 1464], 6, 5),
        ("romanian/nouns", [30923, 1945, 8117], 8, 8),
        ("romanian/nouns-gender", [30923, 1945, 8117], 24, 24),
        ("romanian/hyphenation", [191238, 12688, 50781], 1, 1),
        ("romanian/hyphenation-stems", [189233, 12528, 52946], 1, 1),
        ("spanish/verbs", [3655, 200, 200], 57, 57),
        ("spanish/imperatives", [3655, 183, 182], 62, 5),
        ("spanish/hyphenation", [79935, 5226, 21179], 1, 1),
        ("finnish/verbs", [6849, 200, 200], 54, 54),
        ("finnish/nouns", [5999, 200, 200], 28, 28),
        ("czech/hyphenation", [78174, 5224, 20862], 1, 1),
        ("unimorph/ron", [3322, 223, 860], 59, 59),
    ],
)
def test_splits(name, lemmas, slots, test_slots):
    data = find_task(name).load()
    train, dev, test = ({row.lemma for row in rows} for rows in (data.dataset.train, data.dataset.dev, data.test))
    assert [len(train), len(dev), len(test)] == lemmas
    assert len(train | dev | test) == sum(lemmas)
    assert [len({features(row.tags) for row in rows}) for rows in (data.dataset.train, data.test)] == [
        slots,
        test_slots,
    ]


@pytest.mark.parametrize(
    ("name", "count", "digest"),
    [
        ("romanian/nouns", 709_752, "ca5c9ef126e5a8b6d5c3fa62d2838c9ed3640b2b5566e8f28fd0f8ba7ff1d2a8"),
        ("spanish/imperatives", 668_866, "abf2c69297b1ff64d9d5f10238ec8d164630e627ecc231059c06648ddaf249dd"),
    ],
)
def test_morfologik_check_hashes(name, count, digest):
    files = [fetch(file) for file in find_task(name).sources if file.path.endswith((".dict", ".info"))]
    lines = sorted(("\t".join(entry) + "\n").encode() for entry in morfologik.entries(*files))
    assert (len(lines), hashlib.sha256(b"".join(lines)).hexdigest()) == (count, digest)


def test_every_edition_task_in_the_mirror_asks_for_the_blanks_of_its_covered_file(mirror):
    tasks = [task for task in find_tasks(["conll*", "sigmorphon*"]) if "covered" in task.files]
    held = [task for task in tasks if all((mirror / str(file)).is_file() for file in task.sources)]
    faults = {}
    for task in held:
        data = task.load()
        assert data.asked == [row for row in data.covered if not row.form], task.name
        pairs = zip(data.test, data.asked, strict=True)
        if odd := sum(not gold.form or gold._replace(form="") != asked for gold, asked in pairs):
            faults[task.name] = odd
    assert faults == {"sigmorphon2020/gsw": 1, "sigmorphon2021/kod": 3}


def test_romanian_2018_is_2017_with_its_cedillas():
    data = find_task("conll2018/romanian/high").load()
    assert data.hash == find_task("conll2017/romanian/high").load().hash
    assert sum("ţ" in row.form or "ş" in row.form for row in data.test) == 3


def test_kazakh_is_read_whole_and_ludic_by_dialect():
    assert len(read_language("kk").rows) == 39_489  # the distinct rows of kaz, kaz.sm and kaz.noun.tsv
    with pytest.raises(ReinflectError, match="lud-central-ludian, lud-mikhailovskoye, lud-new-written-ludian"):
        read_language("lud")
    assert find_task("unimorph/lud-northern-ludian").load().has_gold


def test_the_made_up_verbs_come_with_their_ratings():
    data = find_task("sigmorphon2021-part2/eng").load()
    assert (len(data.dataset.train), len(data.ratings)) == (41_658, 158)
    assert (min(data.ratings.values()), max(data.ratings.values())) == (0.29, 6.19)
