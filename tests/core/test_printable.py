import pytest

from dsh_lifeline.core.printable import many_lines, one_line
from dsh_lifeline.core.wording import duration_in_words


@pytest.mark.parametrize(
    "text",
    ["你\u3000好", "👩\u200d💻", "❤\ufe0f\u200d🔥", "می\u200cخواهم", "5\xa0km", "\U0001fae8"],
)
def test_what_is_part_of_writing_stays(text):
    assert one_line(text) == many_lines(text) == text


@pytest.mark.parametrize(
    "char", ["\u200d", "\u200c", "\u200b", "\u202e", "\u2028", "\x1b", "\r", "\U000e0041"]
)
def test_what_hides_in_code_is_spelt_out(char):
    assert one_line(f"ad{char}min") == many_lines(f"ad{char}min") == f"ad{ascii(char)[1:-1]}min"


def test_only_many_lines_keeps_breaks_and_tabs():
    assert (one_line("a\r\n\tb"), many_lines("a\r\n\tb")) == (r"a\r\n\tb", "a\n\tb")


@pytest.mark.parametrize(
    ("ms", "words"),
    [
        (999, "less than a second"),
        (1000, "1 second"),
        (59_600, "1 minute"),
        (3_605_000, "1 hour"),
        (93_784_000, "1 day 2 hours"),
    ],
)
def test_a_duration_in_words(ms, words):
    assert duration_in_words(ms) == words
