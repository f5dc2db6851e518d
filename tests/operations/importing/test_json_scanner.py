import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import Invalid
from operations.importing.reading import json_scanner

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


def scanned(text):
    return [item for _, item in json_scanner.Scanner(io.StringIO(text)).items()]


@given(st.lists(VALUES, max_size=5), st.integers(1, 40), st.sampled_from([None, 2]))
def test_an_array_reads_the_same_wherever_its_blocks_end(monkeypatch, values, block, indent):
    monkeypatch.setattr(json_scanner, "BLOCK", block)
    assert scanned(json.dumps(values, indent=indent)) == values


def test_an_array_that_is_cut_off_anywhere_is_refused():
    text = json.dumps([{"a": [1.5, "b", None]}, 12, "c"])
    for end in range(len(text)):
        with pytest.raises(Invalid, match="Malformed JSON"):
            scanned(text[:end])
