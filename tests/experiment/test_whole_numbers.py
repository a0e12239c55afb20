import pytest

from experiment.whole_numbers import number_in


@pytest.mark.parametrize(("text", "number"), [("0", 0), ("007", 7), ("2147483647", 2**31 - 1)])
def test_digits_are_read(text, number):
    assert number_in(text) == number


@pytest.mark.parametrize(
    "text", ["", "-1", "1.5", " 1", "1_0", "²", "2147483648", pytest.param("9" * 5000, id="long")]
)
def test_anything_else_is_no_number(text):
    assert number_in(text) is None
