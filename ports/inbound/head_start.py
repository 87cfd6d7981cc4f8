"""Deflates large git outputs on a second core while they are redacted.

Redaction leaves most patches as they are. If it changes one, the ZIP deflates the new text.
"""

import threading
from contextlib import suppress

from ...core.capsule.archive import deflate_ahead, is_worth_sharing
from ...core.capsule.git_evidence import GitEvidence


class HeadStart:
    def __init__(self, evidence: GitEvidence) -> None:
        large = [out.content for out in evidence.outputs.values() if is_worth_sharing(out.content)]
        self._thread = threading.Thread(target=deflate_ahead, args=(large,), name="lifeline-zip")
        if large:
            with suppress(RuntimeError):  # the interpreter is exiting, or out of threads
                self._thread.start()

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()
