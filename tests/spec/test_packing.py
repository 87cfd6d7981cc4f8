"""The rules of packing that show only from outside the program."""

import json
import os
import subprocess
import sys

from dsh_lifeline.adapters.demo.scratch import commit_workspace
from support.harness import entries_of

SERVE_AND_TELL_OF_SOCKETS = """
import os, sys
from dsh_lifeline.adapters.dsh.server.stdio import serve
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(9))
serve()
"""


def pack(workspace, output, **environment):
    result = {
        "message": {"isError": True, "content": [{"type": "text", "text": "password=Zq7Lw2"}]}
    }
    event = {"type": "tool/result", "seq": 0, "time": 1_800_000_000_000, "data": result}
    settings = {"outputDir": str(output)}
    messages = [
        {"type": "use-virtual-clock", "wallMs": event["time"]},  # a capsule says when git was read
        {"type": "configure", "id": 1, "row": "failure-capsule", "settings": settings},
        {"type": "session-opened", "session": "s", "header": {"cwd": str(workspace)}},
        {"type": "event", "session": "s", "event": event},
    ]
    subprocess.run(
        [sys.executable, "-P", "-c", SERVE_AND_TELL_OF_SOCKETS],
        input="".join(f"{json.dumps(message)}\n" for message in messages).encode(),
        env=os.environ | environment,
        capture_output=True,
        check=True,
    )
    (capsule,) = output.glob("*.zip")
    return capsule


def edited_workspace(folder):
    commit_workspace(folder, {"app.py": "print('hello')\n"})
    (folder / "app.py").write_text("print('edited')\n")
    (folder / "untracked.txt").write_text("private thoughts\n")
    return folder


def test_the_same_evidence_gives_the_same_bytes(tmp_path):
    workspace = edited_workspace(tmp_path / "workspace")
    first = pack(workspace, tmp_path / "first", TZ="UTC0", PYTHONHASHSEED="1")
    second = pack(workspace, tmp_path / "second", TZ="CST-8", PYTHONHASHSEED="2")
    assert (first.name, first.read_bytes()) == (second.name, second.read_bytes())


def test_packing_is_local_and_leaves_the_workspace_alone(tmp_path):
    workspace = edited_workspace(tmp_path / "workspace")

    def files():
        found = [path for path in workspace.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in found if path.parent != workspace / "out"}

    before = files()
    entries = entries_of(pack(workspace, workspace / "out"))
    assert files() == before
    assert b"edited" in entries["git/working-tree.patch"]
    assert b"private thoughts" not in b"".join(entries.values())
