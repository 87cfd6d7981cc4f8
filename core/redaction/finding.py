"""What every rule reports."""

Finding = tuple[int, int, str, bytes]
"""Start, end, rule name and the secret; findings with equal secrets get equal placeholders.

A plain tuple, because building a class instance would cost as much as finding the secret.
"""

KNOWN_VALUE = "known-value"
REPEATED = "repeated-secret"
USER_PATTERN = "user-pattern"
PRIVATE_KEY = "private-key"


def utf8(text: str) -> bytes:
    """`text` as bytes, lone surrogates included."""
    return text.encode(errors="surrogatepass")
