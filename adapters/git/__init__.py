"""Git evidence from the `git` program."""

from .reader import SubprocessGit

__all__ = ["SubprocessGit"]
