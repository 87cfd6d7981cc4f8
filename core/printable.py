"""Keeping outside text as text in a terminal or a log."""


def one_line(text: str) -> str:
    """`text` with line breaks, escape codes and other invisible characters spelt out."""
    if text.isprintable():
        return text
    spelt = {ord(char): ascii(char)[1:-1] for char in set(text) if not char.isprintable()}
    return text.translate(spelt)
