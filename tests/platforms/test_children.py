"""The pipes and deadlines that git is run with. Python stands in for it."""

import os
import sys
import time

from dsh_lifeline.adapters.git.processes import TIMED_OUT, Children


def output_of(code, max_bytes=1 << 20):
    with Children() as children:
        child = children.start([sys.executable, "-c", code], os.environ, max_bytes)
        return children.wait(child, time.monotonic() + 60)


def test_more_than_a_pipe_holds_arrives_byte_for_byte():
    output = output_of(r"import sys; sys.stdout.buffer.write(b'\r\n\x1a\n' * 50_000)")
    assert (output.content, output.cut, output.problem) == (b"\r\n\x1a\n" * 50_000, False, None)


def test_endless_output_is_cut():
    output = output_of("while True: print('x' * 1000)", max_bytes=10)
    assert (output.content, output.cut) == (b"x" * 10, True)


def test_a_failure_is_told_with_its_status():
    assert output_of("raise SystemExit('broken')").problem == "git exited with 1: broken"


def test_a_child_that_hangs_is_ended():
    with Children() as children:
        child = children.start([sys.executable, "-c", "import time; time.sleep(60)"], os.environ, 1)
        assert children.wait(child, time.monotonic() + 0.2).problem == TIMED_OUT
    assert child.exit_code is not None
