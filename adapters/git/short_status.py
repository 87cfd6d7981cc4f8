"""The text of `git status --porcelain`, put together from listings that are at hand anyway.

Only plain changes are understood: files that were edited, added or deleted. For a rename, a
conflict, a submodule or anything else the answer is None, and git itself must be asked.
"""

import re

Changes = dict[bytes, bytes]
"""The status letter of each path."""

# With any of these, `git status` may pair or hide files that the listings do not.
SETTINGS_THAT_MATTER = r"^(status|diff)\.rename|^core\.sparsecheckout"

_MODE = rb"(?:100644|100755|120000|000000)"
# A name in quotes would have to be decoded to be sorted.
_CHANGE = re.compile(rb'^:%b %b \w+ \w+ ([MAD])\t([^"\n].*)\n' % (_MODE, _MODE), re.MULTILINE)
_TITLE = re.compile(rb"\n(diff --git .*)")


def plain_changes(listing: bytes | None, letters: bytes) -> Changes | None:
    """What a `--raw` listing holds, if every line is a plain change with one of `letters`."""
    if listing is None:
        return None
    changes = {path: letter for letter, path in _CHANGE.findall(listing) if letter in letters}
    return changes if len(changes) == listing.count(b"\n") else None


def missing_from(patch: bytes, changes: Changes) -> list[bytes]:
    """A listing names every file that was touched; only the patch tells that it has changed."""
    titles = {patch[: patch.find(b"\n")], *_TITLE.findall(patch)}
    return [path for path in changes if b"diff --git a/%b b/%b" % (path, path) not in titles]


def short_status(header: bytes, staged: Changes, unstaged: Changes, untracked: bytes) -> bytes:
    """`untracked` is the output of `ls-files --others`."""
    tracked = [
        b"%b%b %b\n" % (staged.get(path, b" "), unstaged.get(path, b" "), _quoted(path))
        for path in sorted(staged | unstaged)
    ]
    others = [b"?? %b\n" % _quoted(path) for path in untracked.split(b"\n")[:-1]]
    return b"".join([header, *tracked, *others])


def _quoted(path: bytes) -> bytes:
    """The status alone quotes a name for a mere space."""
    return b'"%b"' % path if b" " in path and not path.startswith(b'"') else path
