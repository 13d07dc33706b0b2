import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import save_file

from reinflect.baselines.affix import Affix
from reinflect.baselines.storage import read_model, write_model
from reinflect.core.errors import ReinflectError
from reinflect.core.rows import Row


def test_content_and_arrays_come_back(tmp_path):
    write_model(tmp_path / "model", "mine", {"word": "porți"}, {"weights": np.arange(3)})
    with read_model(tmp_path / "model", "mine") as (content, arrays):
        assert content == {"word": "porți"}
        assert arrays["weights"].tolist() == [0, 1, 2]


def test_a_baseline_of_format_1_opens(tmp_path):
    content = '{"pairs": {"N;PL": [["luz", "luces"]]}, "prefixing": false}'
    save_file({}, tmp_path / "model", metadata={"system": "affix", "format": "1", "content": content})
    assert Affix.load(tmp_path / "model").predict([Row("cruz", "", "N;PL")])[0][0].form == "cruces"


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"system": "affix", "format": "2", "content": "{}"}, "has format 2.*upgrade"),
        ({"system": "window", "format": "1", "content": "{}"}, "of the system window, not of affix"),
        ({"system": "affix", "format": "1", "content": '{"pairs": 3, "prefixing": true}'}, "damaged"),
        ({"system": "affix", "format": "1", "content": "[" * 100_000}, "damaged"),
        (None, "not a model"),
    ],
)
def test_other_files_are_refused(tmp_path, metadata, message):
    save_file({}, tmp_path / "model", metadata=metadata)
    with pytest.raises(ReinflectError, match=message):
        Affix.load(tmp_path / "model")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ReinflectError, match=r"Cannot read .*nowhere"):
        Affix.load(tmp_path / "nowhere")


@given(content=st.binary(max_size=40))
def test_any_bytes_give_an_error_that_names_the_file(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "bytes.safetensors"
    path.write_bytes(content)
    with pytest.raises(ReinflectError, match=r"bytes\.safetensors"):
        Affix.load(path)
