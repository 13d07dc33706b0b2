"""Every reader, on a sound file with pieces replaced: a result or an error that names the file, never a traceback."""

import io
import json
import lzma
import zipfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save

from reinflect.api.loading import load
from reinflect.baselines.program_file import read_program_file
from reinflect.catalog.columns import read_columns
from reinflect.catalog.definitions import read_tasks
from reinflect.catalog.readers import find_reader, morfologik
from reinflect.checks.entries import locate
from reinflect.checks.faults import check_files
from reinflect.core.errors import ReinflectError
from reinflect.core.files import bundled
from reinflect.core.rows import Row
from reinflect.experiments import cluster
from reinflect.formats.filling import write_sheet
from reinflect.formats.grids import Filling
from reinflect.formats.reading import read, read_counts, read_ratings, read_sheet, read_words
from reinflect.formats.word_lists import read_word_list
from reinflect.reports import entries, report

TESTS = Path(__file__).parent
ROWS = "gato\tgatos\tN;PL\nluz\tluces\tN;PL\nir\tfué\tV;PST;NOM(3,SG)\n"
WIDE = 'Verbs\n,,pres,\nlemma,gloss,1sg,2sg\nver,see,veo,"ves / vés"\nllover,rain,-,?\n'
BESIDE = {
    "sheet.csv": "lemma,N;PL\ngato,gatos\n",
    "words.info": "fsa.dict.separator=+\nfsa.dict.encoding=UTF-8\n",
}


class Reader(NamedTuple):
    name: str
    sample: str | bytes
    use: Callable[[Path], object]
    pack: Callable[[bytes], bytes] = bytes  # so that damage reaches what is inside an archive


def rows(path):
    """Check a sheet, fill it and read the result."""
    check_files([locate(path)])
    sheet = read_sheet(path)
    output = f"{Path(path).stem}-filled{'.xlsx' if Path(path).suffix == '.xls' else Path(path).suffix}"
    blanks = (cell for cell in [*sheet.cells, *sheet.evidence] if cell.state != "given")
    write_sheet(sheet, output, dict.fromkeys(blanks, Filling("gatos", 0.5)), marks=True, force=True)
    return sheet.describe() and read(path, evidence=True)


def workbook(name, part):
    """A completed workbook, with damage to one of the files inside it."""
    with zipfile.ZipFile(TESTS / "formats/stored" / name) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def pack(content):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, own in (parts | {part: content}).items():
                archive.writestr(name, own)
        return packed.getvalue()

    return Reader(f"book{Path(name).suffix}", parts[part], rows, pack)


def source(reader, sample, name="source", pack=bytes):
    return Reader(name, sample, lambda path: find_reader(reader)([path]), pack)


def lexicon(sample):
    return Reader("words.dict", sample, lambda path: morfologik.entries(path, Path("words.info")))


def affix_model(content):
    return save({}, {"system": "affix", "format": "1", "content": content.decode(errors="replace")})


READERS = {
    "rows": Reader("rows.tsv", ROWS, rows),
    "long-sheet": Reader("long.csv", 'sep=;\nLemma;Form;Tags\ngato;gatos;"N;PL"\nluz;;"N;PL"\n', rows),
    "wide-sheet": Reader("wide.csv", WIDE, rows),
    "guesses": Reader(
        "sheet.guesses.csv", "cell,lemma,tags,guess,confirmed\nB2,gato,N;PL,gatos,\n", lambda _: rows("sheet.csv")
    ),
    "transposed": Reader("turned.csv", "lemma,gato,perro\ngender,m,\nN;PL,gatos,perros\nN;SG,,perro\n", rows),
    "blocks": Reader("blocks.csv", "nori,sg,pl\n1,ninori,tunori\n\nguki,sg,pl\n1,niguki,\n", rows),
    "row-features": Reader("tenses.csv", "lemma,tense,class,sg\nnori,PRS,1,nanori\n,PST,,\n", rows),
    "no-citation": Reader("bare.csv", "gloss,1sg,1pl\ncook,nipika,\nsee,,tuona\n", rows),
    "record": Reader("filled.csv", (TESTS / "formats/stored/0.3.0.csv").read_bytes(), rows),
    "worksheet": workbook("0.3.0.xlsx", "xl/worksheets/sheet1.xml"),
    "workbook": workbook("0.3.0.xlsx", "xl/workbook.xml"),
    "opendocument": workbook("0.3.0.ods", "content.xml"),
    "excel-97": Reader("book.xls", (TESTS / "formats/stored/excel-97.xls").read_bytes(), rows),
    "paralex": Reader(
        "sounds.csv", "form_id,lexeme,cell,phon_form\n1,gato,n.pl,g a t o s\n2,luz,n.pl,#MISSING#\n", rows
    ),
    "paralex-metadata": Reader("p.package.json", '{"resources": [{"name": "forms", "path": "sheet.csv"}]}', read),
    "cldf": Reader("cldf.csv", "ID,Language_ID,Parameter_ID,Form,Lemma\n1,spa,N;PL,gatos,gato\n", rows),
    "morphynet": Reader("morphs.tsv", "gato\tgatos\tN|PL\tgato|s\nluz\tluces\tN|PL\tluz|es\n", rows),
    "counts": Reader("counts.tsv", "gato\tgatos\tN;PL\t12\n", lambda path: read_counts(path) | read_ratings(path)),
    "treebank": Reader("text.conllu", "1\tGatos\tgato\tNOUN\t_\tNumber=Plur\t0\troot\t_\t_\n", read),
    "word-list": Reader("list.txt", "gato\t12\nluz 1,200\n", read_word_list),
    "program": Reader("program.toml", 'predict = "cat {input} {n}"\n[settings]\nn = 1\n', read_program_file),
    "words": Reader("words.txt", "a-é-re-o\ncasa\tca-sa\n", read_words),
    "columns": Reader("edition", ROWS, lambda path: read_columns(path, ["lemma", "form", "tags"], covered=True)),
    "task": Reader("edition.toml", (TESTS / "catalog/format1/edition.toml").read_bytes(), read_tasks),
    "slurm": Reader(
        "queue.toml",
        'cluster = "local"\nname = "sweep"\ntimeout_min = 60\nmem_gb = 4\nslurm_setup = ["true"]\n',
        lambda path: cluster._open_queue(path, Path("logs")),
    ),
    "unimorph": source("unimorph", ROWS, "xyz.xz", lambda content: lzma.compress(content, preset=0)),
    "durrett": source("durrett-finnish", "talo\tcase=genative:number=plural\ttalojen\n"),
    "edfu": source("edfu", 'word,syllables\n"casa", "ca-sa"\n'),
    "rosil": source("rosil", "ca-să\tcasă\t\n"),
    "vene": source("vene", "".join(f"a\ta\tv.ind.prez.{p}{n}.\n" for p in "123" for n in ("sg", "pl"))),
    "fsa5": lexicon(b"\\fsa\x05_+\x02\0\0\0^\x06a\x06b\x06+\x06B\x06c\x06+\x06M\x01\0N\x03\0"),
    "cfsa2": lexicon(b"\\fsa\xc6\0\0\x02\0+\xc0^\xc0x\xc1\xc0A\xc1\x60N\0"),
    "result": Reader(
        "result.json",
        json.dumps(json.loads((TESTS / "experiments/result-format-1.json").read_bytes())),
        lambda path: report.read_leaderboard(path.parent).texts(),
    ),
    "store": Reader(
        "results.tsv",
        b"".join((bundled("leaderboards") / "results.tsv").read_bytes().splitlines(keepends=True)[:3]),
        lambda path: report.Leaderboard(entries.read_store(path.parent)).texts(),
    ),
    "network": Reader("model", (TESTS / "neural/stored/format-1.safetensors").read_bytes(), load),
    "baseline": Reader(
        "model",
        '{"pairs": {"N;PL": [["gato", "gatos"], ["luz", "luces"]]}, "prefixing": false}',
        lambda path: load(path).system.predict([Row("pato", "", "N;PL")], nbest=2),
        affix_model,
    ),
}
MARKS = [*"\t\r\n,;\"'()[]{}<>/-=09 \ufeff", "null", "true", "1e999", "lemma", "\\ud800"]
JUNK = st.binary(max_size=3) | st.lists(st.sampled_from(MARKS), max_size=3).map(lambda marks: "".join(marks).encode())


def sound(reader):
    return reader.sample.encode() if isinstance(reader.sample, str) else reader.sample


def attempt(reader, content):
    Path(reader.name).write_bytes(reader.pack(content))
    return reader.use(Path(reader.name))


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
def test_a_damaged_file_gives_a_result_or_an_error_that_names_it(reader, tmp_path):
    sample = sound(reader)

    @settings(max_examples=30)
    @given(st.lists(st.tuples(st.integers(0, min(len(sample), 9000)), st.integers(0, 9), JUNK), min_size=1, max_size=3))
    def damaged(edits):
        content = sample
        for start, length, junk in edits:
            content = content[:start] + junk + content[start + length :]
        try:
            attempt(reader, content)
        except ReinflectError as error:
            assert Path(reader.name).stem in str(error)

    with chdir(tmp_path):
        for name, text in BESIDE.items():
            Path(name).write_text(text)
        assert attempt(reader, sample)
        damaged()
