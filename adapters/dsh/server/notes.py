"""What a conversation shows again after a restart, and its log has no place for."""

import hashlib
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from cattrs import BaseValidationError

from ....core.camel_json import camel_converter
from ....core.json_codec import dumps, loads

Note = TypeVar("Note")

_MAX_UNSAVED = 10_000
_CONVERTER = camel_converter()


class Notes(Generic[Note]):
    """One file of JSON lines for each session. What cannot be saved is kept in memory."""

    def __init__(self, kind: type[Note]) -> None:
        self.folder: str | None = None
        self._kind = kind
        self._unsaved: deque[tuple[str, Note]] = deque(maxlen=_MAX_UNSAVED)

    def add(self, session: str, note: Note) -> None:
        try:
            path = self._path(session)
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with path.open("ab") as file:
                # The line break comes first, in case a full disk has torn the last line.
                file.write(b"\n" + dumps(_CONVERTER.unstructure(note)))
        except (OSError, ValueError):
            self._unsaved.append((session, note))

    def of(self, session: str) -> list[Note]:
        saved = []
        with suppress(OSError, ValueError):
            for line in self._path(session).read_bytes().splitlines():
                with suppress(ValueError, TypeError, BaseValidationError):
                    saved.append(_CONVERTER.structure(loads(line), self._kind))
        return saved + [note for whose, note in self._unsaved.copy() if whose == session]

    def _path(self, session: str) -> Path:
        """The relay looks for the same name, to tell whether there is anything to show."""
        if not self.folder:
            raise FileNotFoundError("the host has named no folder")
        digest = hashlib.sha256(session.encode(errors="replace")).hexdigest()
        return Path(self.folder, f"{digest}.jsonl")
