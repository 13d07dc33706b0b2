"""Task files, and finding tasks by name."""

import contextlib
import pickle
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reinflect.catalog import tasks
from reinflect.catalog.definitions import read_tasks
from reinflect.catalog.sources import Remote
from reinflect.catalog.tasks import catalogue, find_task, find_tasks
from reinflect.core.errors import ReinflectError

FILES = '\n[files]\nall = "rows.tsv"\n'
SOURCE = f'source = "owner/data@{"a" * 40}"'


def names(*patterns):
    return [task.name for task in find_tasks(patterns)]


def test_the_catalogue_has_every_edition_whole():
    sizes = Counter(task.edition for task in catalogue())
    assert sizes == {
        **{"sigmorphon2016": 10, "sigmorphon2016-task2": 10, "sigmorphon2016-task3": 10},
        **{"conll2017": 155, "conll2017-task2": 153, "conll2018": 291, "sigmorphon2019": 100, "sigmorphon2020": 90},
        **{"sigmorphon2021": 38, "sigmorphon2022": 53, "sigmorphon2023": 27},
        **{"sigmorphon2021-part2": 1, "sigmorphon2022-part2": 26},
        **{"romanian": 6, "spanish": 3, "finnish": 2, "czech": 1, "starter": 4},
    }
    assert Counter(task.size for task in find_tasks(["conll2018"])) == {"low": 103, "medium": 102, "high": 86}


def test_every_bundled_task_is_credited_and_all_but_ten_files_are_pinned():
    found = catalogue()
    assert [task.name for task in found if not (task.credit and task.licence and task.description)] == []
    assert {task.language for task in found if len(task.language) != 3} == {"poma", "heb_unvoc"}
    remotes = {file.pinned() for task in found for file in task.sources if isinstance(file, Remote)}
    assert {len(remote.commit) for remote in remotes} == {40}
    assert sum(not remote.sha256 for remote in remotes) == 10
    assert pickle.loads(pickle.dumps(found)) == found


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("conll2018/romanian/high", ["conll2018/romanian/high"]),
        ("conll2018/ron/high", ["conll2018/romanian/high"]),
        ("conll2018/Spanish/", [f"conll2018/spanish/{size}" for size in ("low", "medium", "high")]),
        ("conll201?/ro/low", ["conll2017/romanian/low", "conll2018/romanian/low"]),
        ("conll2018/sp*/low", ["conll2018/spanish/low"]),
        ("ron/verbs", ["romanian/verbs"]),
        ("sigmorphon2016-task1/spa", ["sigmorphon2016/spanish"]),
        ("sigmorphon2019/spa--oci", ["sigmorphon2019/spanish--occitan"]),
        ("sigmorphon2022/georgian/large", ["sigmorphon2022/kat/large"]),
        ("sigmorphon2023/jpn", ["sigmorphon2023/jap"]),
        ("unimorph/catalan", ["unimorph/cat"]),
    ],
)
def test_patterns(pattern, expected):
    assert names(pattern) == expected


def test_no_pattern_means_the_starter_tasks_and_repeats_count_once():
    assert len(names()) == 4
    assert names() == names("starter/*", "starter/spanish")


def test_finding_one_task_parses_one_file(monkeypatch):
    parsed = []
    monkeypatch.setattr(tasks, "read_tasks", lambda path: parsed.append(path.name) or read_tasks(path))
    find_task("conll2017/spanish/low")
    assert parsed == ["conll2017.toml"]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("conll2018/romanain/high", "Did you mean 'conll2018/romanian/high'"),
        ("conl2018", "Did you mean 'conll2018'"),
        ("conll2018/gothic/low", "Unknown task"),
        ("conll2018/romanian", "names 3 tasks"),
        ("absent.toml", "absent.toml: there is no such task file"),
        ("unimorph/../x", "one ISO 639-3 code"),
        ("unimorph/*", "one ISO 639-3 code"),
    ],
)
def test_unknown_names(cli, pattern, message):
    status, out, err = cli("tasks", "show", pattern)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('langauge = "spa"' + FILES, "unknown key 'langauge'. Did you mean 'language'"),
        ('[files]\ntrian = "a"', "unknown key 'trian' in [files]. Did you mean 'train'"),
        (FILES + 'language = "spa"', "It belongs above the line [files]"),
        ("format = 2\nnovelty = 1" + FILES, "format 2, and this release reads format 1"),
        ("name = 3" + FILES, "the key 'name' takes text in quotes"),
        ('kind = "syllables"' + FILES, "inflection, hyphenation"),
        ('columns = ["lemma", "form"]' + FILES, "the key 'columns'"),
        ("name = \n", "line 1"),
        ("", "[files] needs 'train'"),
        (FILES + 'train = "a"', "cannot name those too"),
        (FILES + 'transfer = "a"', "needs the key 'transfer_language'"),
        ('name = "../../outside"' + FILES, "It becomes a path"),
        ('name = "/tmp/outside"' + FILES, "It becomes a path"),
        ('name = "a/{x}"\neach = [{ x = ".." }]' + FILES, "It becomes a path"),
        ('submission = "../out"' + FILES, "It becomes a path"),
        ('name = "{lang}"\neach = [{ language = "spa" }]' + FILES, "no value for {lang}"),
        ('each = [{ language = ["spa", "ron"] }]' + FILES, "2 tasks are named 'mine'"),
        (f"each = [{{ a = {list('x' * 101)}, b = {list('y' * 100)} }}]" + FILES, "at most 10,000 tasks"),
        ('source = "owner/data@main"' + FILES, "with all 40 digits"),
        (SOURCE + '\nfiles.all = "../../x"', "not a path inside the repository"),
        (SOURCE + f'\nsha256."row.tsv" = "{"0" * 64}"' + FILES, "Did you mean 'rows.tsv'"),
        ("#" * 1_100_000, "at most 1,048,576 bytes"),
        ("each = " + "[" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_task_file_is_named_with_its_fault(text, message):
    Path("mine.toml").write_text(text)
    with pytest.raises(ReinflectError, match=r"^mine\.toml: ") as raised:
        find_task("mine.toml")
    assert message in str(raised.value)


def test_one_task_of_an_own_edition_saved_on_windows():
    text = 'name = "next/{language}"\neach = [{ language = ["spanish", "xyz"] }]' + FILES
    Path("next.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert names("next.toml") == ["next/spanish", "next/xyz"]
    assert find_task("next.toml#*/spa").language == "spa"


def test_two_tasks_cannot_share_a_name():
    Path("mine.toml").write_text('name = "romanian/verbs"' + FILES)
    with pytest.raises(ReinflectError, match="Two different tasks"):
        find_tasks(["romanian/verbs", "mine.toml"])


KEYS = "name kind format each columns given stem source reader submission sha256 files files.all files.test sha256.a"
VALUES = [
    '"a"',
    '"{x}"',
    '".."',
    '""',
    '"a/b:c"',
    "1",
    "-1",
    "true",
    "[]",
    '["a"]',
    "[1]",
    "{}",
    "[{}]",
    '[{ x = "b" }]',
]


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(st.sampled_from(KEYS.split()), st.sampled_from(VALUES), max_size=2))
def test_any_task_file_gives_safe_tasks_or_an_error(table):
    Path("mine.toml").write_text("".join(f"{key} = {value}\n" for key, value in ({"files.all": '"a"'} | table).items()))
    with contextlib.suppress(ReinflectError):
        for task in read_tasks(Path("mine.toml")):
            assert Path.cwd() in Path(task.name).resolve().parents


def test_a_task_file_may_be_named_in_capitals_and_give_sizes_as_numbers():
    Path("MINE.TOML").write_text('name = "mine/{size}"\neach = [{ size = [50, 1000] }]' + FILES)
    assert [task.size for task in find_tasks(["MINE.TOML"])] == ["50", "1000"]
    assert names("MINE.TOML#*/50") == ["mine/50"]


def test_an_editions_policy_is_in_its_file():
    found = catalogue()
    assert {task.edition for task in found if task.team_folder} == {"sigmorphon2019"}
    assert {(task.edition, task.kind) for task in found if task.pair_accuracy} == {("romanian", "inflection")}
    assert find_task("conll2017/spa/low").submit_with == ("conll2017-task2",)
    editions = ["conll2018", "unimorph", "mine", "starter", "romanian", "german"]
    assert [edition for edition in editions if tasks.is_averaged(edition)] == editions[:3]
