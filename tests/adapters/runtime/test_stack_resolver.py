import base64
import json
import os
import re
import shutil
import socket
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsh_lifeline.adapters.filesystem import LocalFileSystem
from dsh_lifeline.adapters.python_errors import describe_exception
from dsh_lifeline.adapters.runtime.stack_resolver import resolve_stack
from dsh_lifeline.core.stack import ErrorInfo, Frame, stack_entries
from support.repos import write

BUNDLES = Path(__file__).parent / "bundles"

posix_only = pytest.mark.skipif(
    os.name != "posix", reason="it needs POSIX links, pipes or file names"
)


class WatchedFiles(LocalFileSystem):
    def __init__(self):
        self.reads = []

    def read(self, path, limit):
        self.reads.append(path)
        return super().read(path, limit)


@pytest.fixture
def workspace(tmp_path):
    return shutil.copytree(BUNDLES, tmp_path / "work space (1)")


def resolve(error, workspace, files=None, enabled=True, max_bytes=1 << 22):
    return resolve_stack(
        error,
        workspace=workspace,
        files=files or LocalFileSystem(),
        resolve_source_maps=enabled,
        max_source_map_bytes=max_bytes,
    )


def recorded(workspace, name):
    stack = (workspace / "out" / f"{name}.stack").read_text("utf-8")
    stack = stack.replace("file://{workspace}", workspace.as_uri())
    return ErrorInfo(stack=stack.replace("{workspace}", str(workspace)))


def frame_at(place, workspace, files=None):
    [frame] = resolve(ErrorInfo(stack=f"Error\n    at f ({place})"), workspace, files).frames
    return frame


def map_to(source, **more):
    return json.dumps({"version": 3, "sources": [source], "mappings": "AAAA", **more})


@pytest.mark.parametrize(
    ("bundle", "program"),
    [
        *((f"{kind}.cjs", "cart") for kind in ("linked", "sibling", "inline", "indexed")),
        ("module.mjs", "cart"),
        ("terser.cjs", "queue"),
    ],
)
def test_bundles_resolve_to_where_node_itself_puts_them(workspace, bundle, program):
    expected = (workspace / "out" / f"{program}.expected").read_text("utf-8")
    places = re.findall(r"\{workspace\}/(.+):(\d+):(\d+)", expected)[:3]
    files = WatchedFiles()
    frames = resolve(recorded(workspace, bundle), workspace, files).frames
    assert len(places) == 3
    for frame, (file, line, column) in zip(frames[:3], places, strict=True):
        original, source = frame.original, frame.source
        assert (original.file, original.line) == (str(workspace / file), int(line))
        assert original.column == int(column)
        lines = (workspace / file).read_text("utf-8").splitlines()
        assert source.text == "\n".join(lines[source.first_line - 1 : int(line) + 3])
        assert source.first_line == int(line) - 3
    names = {"cart": ["checkedPrice", "cartTotal"], "queue": ["new JobQueue", "openQueue"]}
    assert [frame.original.function for frame in frames[:2]] == names[program]
    assert frames[-1].unresolved == "not a local file"
    assert len(files.reads) == len(set(files.reads))


def test_callback_is_not_named_after_the_variable_that_held_it(workspace):
    script = workspace / "out/linked.cjs"
    stack = f"Error\n    at other ({script}:1:40)\n    at o ({script}:1:141)"
    assert resolve(ErrorInfo(stack=stack), workspace).frames[0].original.function == "other"


@pytest.mark.parametrize("bundle", ["linked.cjs", "sibling.cjs", "inline.cjs"])
def test_map_budget(workspace, bundle):
    size = (workspace / "out/linked.cjs.map").stat().st_size
    error = recorded(workspace, bundle)
    assert resolve(error, workspace, max_bytes=size).frames[0].original
    frame = resolve(error, workspace, max_bytes=size - 1).frames[0]
    assert frame.original is None
    assert frame.unresolved == "source map: larger than maxSourceMapBytes"
    assert "throw new RangeError" in frame.source.text


@pytest.mark.parametrize(("has_workspace", "enabled"), [(True, False), (False, True)])
def test_frames_without_reading(workspace, has_workspace, enabled):
    files = WatchedFiles()
    error = recorded(workspace, "linked.cjs")
    trace = resolve(error, workspace if has_workspace else None, files, enabled)
    assert trace.frames[0].frame == Frame("n", f"{workspace}/out/linked.cjs", 1, 40)
    assert files.reads == []


@posix_only
def test_workspace_behind_a_link(workspace, tmp_path):
    (tmp_path / "alias").symlink_to(workspace)
    assert resolve(recorded(workspace, "linked.cjs"), tmp_path / "alias").frames[0].original


@posix_only
def test_stack_cannot_reach_outside_or_into_secret_files(workspace, tmp_path):
    write(tmp_path, {"outside.js": "private", f"{workspace.name}2/a.js": "private"})
    write(workspace, {".env": "private", ".git/config": "private"})
    (workspace / "link.js").symlink_to(tmp_path / "outside.js")
    (workspace / "folder").symlink_to(tmp_path)
    (workspace / "settings.js").symlink_to(".env")
    outside = [
        *(tmp_path / "outside.js", f"{workspace}2/a.js", "../outside.js", "link.js"),
        *("folder/outside.js", f"{workspace.as_uri()}/%2e%2e/outside.js"),
    ]
    files = WatchedFiles()
    for path in outside:
        assert frame_at(f"{path}:1:1", workspace, files).unresolved == "outside the workspace"
    for path in (".env", "settings.js", ".git/config"):
        assert frame_at(f"{path}:1:1", workspace, files).unresolved == "the file holds secrets"
    assert files.reads == []


@posix_only
@pytest.mark.parametrize("url", ["../outside.map", "{outside}", "file://{outside}", "link", ".env"])
def test_link_cannot_reach_a_forbidden_map(workspace, tmp_path, url):
    outside = tmp_path / "outside.map"
    outside.write_text(map_to("a.ts"))
    (workspace / "link").symlink_to(outside)
    link = f"//# sourceMappingURL={url.format(outside=outside)}"
    write(workspace, {"a.js": f"f()\n{link}\n", ".env": map_to("a.ts")})
    files = WatchedFiles()
    assert frame_at("a.js:1:1", workspace, files).unresolved.startswith("source map: ")
    assert files.reads == [workspace / "a.js"]


@pytest.mark.parametrize(
    "content",
    [
        map_to("../outside.ts"),
        map_to("outside.ts", sourceRoot=".."),
        map_to(".env"),
        map_to("webpack://app/./.env?1", sourcesContent=["private"]),
    ],
)
def test_map_cannot_reach_a_forbidden_source(workspace, tmp_path, content):
    write(tmp_path, {"outside.ts": "private"})
    write(workspace, {"a.js": "f()", "a.js.map": content, ".env": "private"})
    frame = frame_at("a.js:1:1", workspace)
    assert frame.original.line == 1
    assert frame.source is None
    assert frame.unresolved in ("outside the workspace", "the file holds secrets")


def test_nothing_is_fetched(workspace):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        host = f"127.0.0.1:{server.getsockname()[1]}"
        section = {"offset": {"line": 0, "column": 0}, "url": f"http://{host}/part.map"}
        for url in (f"http://{host}/a", f"//{host}/a", f"file://{host}/a", rf"\\{host}\a"):
            write(workspace, {"a.js": f"f()\n//# sourceMappingURL={url}", "b.js": "", "c.js": ""})
            write(workspace, {"b.js.map": map_to(url)})
            write(workspace, {"c.js.map": json.dumps({"version": 3, "sections": [section]})})
            for path in (url, "a.js", "b.js"):
                assert frame_at(f"{path}:1:1", workspace).unresolved.endswith("not a local file")
            assert frame_at("c.js:1:1", workspace).original is None
        with pytest.raises(BlockingIOError):
            server.accept()


def test_sibling_stands_in_for_a_published_map(workspace):
    link = "//# sourceMappingURL=https://maps.invalid/a.js.map"
    write(workspace, {"a.js": f"f()\n{link}", "a.js.map": map_to("src/cart.ts")})
    assert frame_at("a.js:1:1", workspace).source.text.startswith("import")


def test_embedded_source_needs_no_file(workspace):
    content = map_to("webpack://app/./gone.ts", sourcesContent=["built from this"])
    url = (
        f"data:application/json;charset=utf-8;base64,{base64.b64encode(content.encode()).decode()}"
    )
    write(workspace, {"a.js": f"f()\r\n/*# sourceMappingURL={url} */\r\n"})
    frame = frame_at("a.js:1:1", workspace)
    assert (frame.original.file, frame.source.text) == (
        "webpack://app/./gone.ts",
        "built from this",
    )


@pytest.mark.parametrize(
    ("place", "reason"),
    [
        ("gone.js:1:1", "no such file"),
        ("src:1:1", "the file cannot be read"),
        pytest.param("pipe.js:1:1", "the file cannot be read", marks=posix_only),
        pytest.param("loop.js:1:1", "the file cannot be read", marks=posix_only),
        ("a\0.js:1:1", "the file cannot be read"),
        pytest.param("\ud800.js:1:1", "the file cannot be read", marks=posix_only),
        ("src/cart.ts:0:0", "the file has no such line"),
        ("src/cart.ts:999:1", "the file has no such line"),
        ("src/cart.ts", "the frame has no line"),
        ("out/linked.cjs:2:1", "the source map has nothing for this position"),
        ("broken.js:1:1", "the source map is not valid"),
        ("lost.js:1:1", "source map: no such file"),
    ],
)
def test_frame_says_why_it_is_unresolved(workspace, place, reason):
    if os.name == "posix":
        os.mkfifo(workspace / "pipe.js")
        (workspace / "loop.js").symlink_to("loop.js")
    write(workspace, {"broken.js": "f()", "broken.js.map": "{"})
    write(workspace, {"lost.js": "f()\n//# sourceMappingURL=lost.map"})
    assert frame_at(place, workspace).unresolved == reason


def test_many_large_files_are_not_all_read(workspace):
    for number in range(8):
        with (workspace / f"{number}.js").open("wb") as file:
            file.truncate(1 << 30)
    stack = "".join(f"\n    at {number}.js:1:1" for number in range(8))
    reasons = [frame.unresolved for frame in resolve(ErrorInfo(stack=stack), workspace).frames]
    assert reasons[0] == "the file is too large"
    assert "budget" in reasons[-1]


PIECES = [
    *("\n    at ", "\nCaused by: ", "out/linked.cjs", "out/indexed.cjs", "src/cart.ts", "new n"),
    *(" (", ")", ":", ":1:40", ":2:0", ":1:999999999", "file://", "%00", "..", "/", "\ud800"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_stack_gives_entries(stack):
    trace = resolve(ErrorInfo(stack=f"Error\n    at {stack}."), BUNDLES)
    frames = json.loads(stack_entries(trace)["stack-trace.json"])["frames"]
    assert all(frame["source"] or frame["unresolved"] for frame in frames)


def test_python_exception_has_source_for_causes_and_members(tmp_path):
    code = (
        "def parse():\n"
        "    int('x')\n"
        "try:\n"
        "    parse()\n"
        "except ValueError as error:\n"
        "    raise ExceptionGroup('batch', [error]) from error\n"
    )
    write(tmp_path, {"job.py": code})
    with pytest.raises(ExceptionGroup) as caught:
        exec(compile(code, tmp_path / "job.py", "exec"), {})
    trace = resolve(describe_exception(caught.value), tmp_path)
    assert trace.frames[0].source.text.endswith("from error")
    assert trace.frames[1].unresolved == "outside the workspace"
    for relative in (trace.cause, trace.members[0]):
        assert relative.frames[0].frame == Frame("parse", str(tmp_path / "job.py"), 2, 5)
        assert relative.frames[0].source.text.startswith("def parse():\n    int('x')\n")


def test_giant_message_is_cut():
    error = ErrorInfo(message="word " * 10**6, stack=f"Error\n    at data:,{'a;' * 10**6}:1:1")
    assert max(map(len, stack_entries(resolve(error, BUNDLES)).values())) < 30_000
