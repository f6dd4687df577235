import pytest
from hypothesis import given
from hypothesis import strategies as st

from vqa.errors import InputError
from vqa.runtime.clock import format_time, parse_time


@pytest.mark.parametrize("text", ["83.5", "1:23.5", "0:01:23.5", " 01:23.50 "])
def test_a_time_can_be_typed_in_several_ways(text):
    assert parse_time(text) == 83.5


@pytest.mark.parametrize("text", ["", "-1", "1:60", "1:60:00", "1::2", "nan", "1e3", "1.5:00", "9" * 400])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="not a time"):
        parse_time(text)


def test_rounding_carries_into_minutes_and_hours():
    assert [format_time(time) for time in (4.44, 59.96, 3599.99)] == ["0:04.4", "1:00.0", "1:00:00.0"]


@given(st.floats(0, 1e6), st.integers(0, 3))
def test_a_written_time_reads_back(seconds, decimals):
    assert parse_time(format_time(seconds, decimals)) == pytest.approx(seconds, abs=0.501 / 10**decimals)
