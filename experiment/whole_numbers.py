"""Reading a whole number that someone typed, or that a request carries."""

LARGEST = 2**31 - 1  # that an integer column holds on every database


def number_in(text: str) -> int | None:
    """None unless the text is a number from 0 to LARGEST."""
    # The length comes first, as `int` refuses thousands of digits.
    if text.isdecimal() and len(text) <= len(str(LARGEST)) and int(text) <= LARGEST:
        return int(text)
    return None
