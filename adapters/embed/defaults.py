"""The objects behind an HTTP client or a framework's hook that was given none.

There is one of each for the process, so that agents with a client each still share their routes.
"""

from .failure_capsules import FailureCapsules
from .reconnect import Reconnect

CAPSULES = FailureCapsules()
RECONNECT = Reconnect(capsules=CAPSULES)
