"""Words that a user interface shows in its own language."""

from attrs import Factory, frozen


@frozen
class Phrase:
    """A text by its `key`, and what goes in its blanks."""

    key: str
    values: dict[str, str] = Factory(dict)
