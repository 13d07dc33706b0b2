"""Runs the examples of the README and the docs, each page in order and in an empty folder of its own.

A `console` block is run and its output compared, with `...` as a wildcard; `# exit 1` ends a command that finds faults.
A `pycon` block is a doctest, and a `python` block is executed. A block with `title="NAME"` writes that file. In an `sh`
block the `reinflect` commands are only parsed. `<!-- slow -->` or `<!-- not run -->` may stand before a block.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
import typer

from reinflect.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
FENCE = re.compile(
    r'^(?:<!-- (slow|not run) -->\n+)?```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL
)


class Block(NamedTuple):
    mark: str
    language: str
    title: str
    text: str


def blocks(page):
    return [Block(*found) for found in FENCE.findall(page.read_text(encoding="utf-8"))]


def run_console(text, cli):
    for entry in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, _, shown = entry.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "reinflect", f"only reinflect runs in a console block: {command}"
        arguments, target = (arguments[:-2], arguments[-1]) if ">" in arguments else (arguments, None)
        status, out, err = cli(*arguments)
        refused = shown.startswith("Error:")
        assert status == (2 if refused else 1 if command.endswith("# exit 1") else 0), f"{command}\n{err}"
        printed = err if refused else out
        matches = doctest.OutputChecker().check_output(shown, printed, FLAGS)
        assert matches or not shown.strip(), f"{command} printed:\n{printed}"
        if target:
            Path(target).write_text(out, encoding="utf-8")


def run_doctest(text, names):
    test = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    report = []
    failed, _ = doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
    assert not failed, "".join(report)
    names.update(test.globs)


def run_page(page, marks, cli):
    names = {}
    for mark, language, title, text in blocks(page):
        if mark not in marks:
            continue
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(text, encoding="utf-8")
        elif language == "console":
            run_console(text, cli)
        elif language == "pycon":
            run_doctest(text, names)
        elif language == "python":
            exec(text, names)


def parse(arguments):
    command = typer.main.get_command(app)
    while arguments and arguments[0] in getattr(command, "commands", ()):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    _, left_over, _ = command.make_parser(typer.Context(command)).parse_args(arguments)
    assert not left_over


def cases():
    for page in PAGES:
        yield pytest.param(page, [""], id=page.name)
        if any(block.mark == "slow" for block in blocks(page)):
            yield pytest.param(page, ["", "slow"], id=f"{page.name}-slow", marks=pytest.mark.slow)


@pytest.mark.parametrize(("page", "marks"), list(cases()))
def test_examples_give_what_the_page_shows(page, marks, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    run_page(page, marks, cli)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_are_not_run_exist_with_their_options(page):
    text = "".join(block.text for block in blocks(page) if block.language in ("sh", "console")).replace("\\\n", "")
    for arguments in re.findall(r"^(?:\$ )?(?:\w+=\S+ )*(?:\S*/)?reinflect ([^|<>&\n]*)", text, re.MULTILINE):
        parse(shlex.split(arguments, comments=True))


@pytest.mark.parametrize(
    "example",
    [
        "```console\n$ reinflect --version\nreinflect none\n```",
        "```console\n$ reinflect inflect nowhere gato\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
    ],
)
def test_a_wrong_example_fails(example, cli, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(example)
    with pytest.raises(AssertionError):
        run_page(page, [""], cli)


@pytest.mark.parametrize("arguments", [["conjugate", "ser"], ["predict", "m", "f", "--beam", "3"]])
def test_a_wrong_command_fails(arguments):
    with pytest.raises(Exception, match=r"conjugate|--beam"):
        parse(arguments)
