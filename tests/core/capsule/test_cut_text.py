"""What is kept of a long text: both ends, and its decisive line."""

import base64
import random

import pytest

from dsh_lifeline.core.capsule.decisive_line import decisive_line
from dsh_lifeline.core.capsule.excerpt import both_ends
from dsh_lifeline.core.redaction import redact_text

# The line that is wanted starts with `>`.
OUTPUTS = {
    "only standard error": "[stderr]\n>bash: pytset: command not found\n[exit code: 127]",
    "pytest": """\
============================= test session starts ==============================
collected 2 items
=================================== FAILURES ===================================
    def test_total():
>E   AssertionError: assert 3 == 4
FAILED test_cart.py::test_total
========================= 1 failed, 1 passed in 0.02s ==========================
[exit code: 1]""",
    "pytest with details": """\
>E   assert {'a': 1} == {'a': 2}
E
E     Differing items:
E     ...Full output truncated, use '-vv' to show
[exit code: 1]""",
    "a panic": """\
[stderr]
>thread 'main' panicked at p.rs:1:67:
>index out of bounds
note: run with `RUST_BACKTRACE=1`""",
    "a TAP report": """\
not ok 1 - adds
>error: |-
>Expected values to be strictly equal:
>1 !== 2
code: 'ERR_ASSERTION'
[exit code: 1]""",
    "a linter": """\
>F401 [*] `os` imported but unused
1 | import os
Found 1 error.
[*] 1 fixable with `--fix`.
[exit code: 1]""",
    "a chained traceback": """\
Traceback (most recent call last):
  File "app.py", line 2, in <module>
KeyError: 'port'
During handling of the above exception, another exception occurred:
Traceback (most recent call last):
    raise ValueError("error: no port")
>ValueError: no port is set""",
    "npm": """\
 shop@1.0.0 build
 tsc
>src/cart.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.
Found 1 error in src/cart.ts:3
[stderr]
npm error code 2
npm error A complete log of this run can be found in: debug-0.log
[exit code: 2]""",
    "cargo": """\
[stderr]
   Compiling shop v0.1.0
warning: unused variable: `error`
>error[E0425]: cannot find value `total` in this scope
error: could not compile `shop` (bin "shop") due to 1 previous error
[exit code: 101]""",
    "make": """\
cc -c main.c
>main.c:4:3: error: unknown type name 'itn'
make: *** [Makefile:2: all] Error 1
[exit code: 2]""",
    "node": """\
Command failed: node app.js
  throw err;
>Error: Cannot find module 'express'
    at Module._load (node:internal/modules/cjs/loader:985:27)
Node.js v20.11.0""",
    "no word of failure": "Deploy tool 2.1\n>3 replicas are behind\n[exit code: 1]",
    "Chinese": "开始部署\n>错误：连接数据库超时\n已退出\n[exit code: 1]",
    "a message that quotes code": ">Error: old_string was not found\nTypeError: in the snippet",
    "a plain message": ">The plan is empty\nAdd a step",
}


@pytest.mark.parametrize("marked", OUTPUTS.values(), ids=OUTPUTS)
def test_the_decisive_line(marked):
    lines = marked.split("\n")
    wanted = " ".join(line[1:] for line in lines if line.startswith(">"))
    assert decisive_line("\n".join(line.removeprefix(">") for line in lines)) == wanted


def test_colours_do_not_hide_it():
    assert decisive_line("start\n\x1b[31merror\x1b[0m: no\nend\n[exit code: 1]") == "error: no"


@pytest.mark.parametrize("filler", ["some words\n", "one long line ", "错误 的 文字\n"])
def test_both_ends_fit_the_limit_and_are_cut_only_once(filler):
    cut = both_ends(f"first {filler * 5000}last", 4096)
    assert (cut[:5], cut[-4:], cut.count("[cut]")) == ("first", "last", 1)
    assert 3000 < len(cut.encode()) <= 4096
    assert both_ends(cut, 4096) == cut


def test_the_end_never_starts_inside_what_marks_a_secret():
    body = base64.encodebytes(random.Random(1).randbytes(900)).decode()
    key = "-----BEGIN " + f"PRIVATE KEY-----\n{body}-----END PRIVATE KEY-----\n"
    secrets = f"{key}db_password:\n  marigold88\nlogin --password tigerlily42\n"
    for after in range(0, 2100, 6):
        cut = redact_text(both_ends("start\n" * 2000 + secrets + "done.\n" * (after // 6), 4096))
        assert not any(each in cut for each in [*body.split(), "marigold88", "tigerlily42"])
