import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.trust.parsers import GOOD_INPUTS

PIECES = st.text(max_size=3) | st.sampled_from(
    [*"<>/\"'[]{}:;,\n\0", "null", "-1", "9" * 30, "1e999", "²", "<table>", "</form>", "\\ud800"]
)


@pytest.mark.parametrize("parser", GOOD_INPUTS, ids=lambda parser: parser.__name__)
@given(data=st.data())
def test_a_damaged_input_is_read_or_refused_with_a_message(parser, data):
    text = data.draw(st.sampled_from(GOOD_INPUTS[parser]))
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(text)))
        text = text[:at] + data.draw(PIECES) + text[at + data.draw(st.integers(0, 8)) :]
    parser(text)
