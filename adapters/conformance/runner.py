"""Runs each vector against a new instance of a program, in a folder of its own."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal

from attrs import evolve, frozen

from ...core.json_codec import as_object
from ..filesystem import new_folder
from .capsule_view import view_capsule
from .conversation import Conversation
from .patterns import match_in_any_order, narrowed
from .programs import Program, ProgramError
from .suite import Json, Step, Vector, filled

Start = Callable[[Path], Program]
Status = Literal["passed", "failed", "not run"]

_MAX_HANGS = 2


@frozen
class Mismatch:
    """Steps count from 1, with loops written out. Step 0 is the start of the program."""

    step: int
    sent: Any
    expected: Any
    actual: Any
    hung: bool = False


@frozen
class Result:
    vector: Vector
    status: Status
    mismatch: Mismatch | None = None


def run_vectors(vectors: Iterable[Vector], start: Start, timeout_s: float) -> Iterator[Result]:
    """Stops running a program that cannot begin or keeps hanging: the rest would only be slow."""
    hangs, hopeless = 0, False
    for vector in vectors:
        if hopeless:
            yield Result(vector, "not run")
        elif mismatch := run_vector(vector, start, timeout_s):
            hangs += mismatch.hung
            hopeless = mismatch.step == 0 or hangs == _MAX_HANGS
            yield Result(vector, "failed", mismatch)
        else:
            yield Result(vector, "passed")


def run_vector(vector: Vector, start: Start, timeout_s: float) -> Mismatch | None:
    with ExitStack() as stack:
        scratch = new_folder(Path(tempfile.gettempdir()).resolve(), "lifeline-")
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        workspace = scratch / "workspace"
        workspace.mkdir()
        for name, text in vector.files.items():
            (workspace / name).write_bytes(text.encode())

        place = Mismatch(0, ["use-virtual-clock", "ping"], [{"type": "done"}], None)
        try:
            program = start(scratch)
            stack.callback(program.stop)
            conversation, announced = Conversation(program, timeout_s), set[str]()
            conversation.begin()
            for number, step in enumerate(vector.steps, 1):
                sent, expected = filled([step.send, step.expect], {"workspace": str(workspace)})
                shown = [*sent, "end of input"] if step.end else sent
                place = Mismatch(number, shown, expected, None)
                heard = conversation.exchange(sent, end=step.end, later=step.later)
                announced |= _attach_capsules(heard, workspace)
                if mismatch := _compare(place, step, heard) or _strays(place, workspace, announced):
                    return mismatch
        except (ProgramError, TimeoutError) as error:
            return evolve(place, actual=str(error), hung=isinstance(error, TimeoutError))
    return None


def _attach_capsules(heard: list[Json], workspace: Path) -> set[str]:
    written = [message for message in heard if message["type"] == "capsule-written"]
    for message in written:
        message["capsule"] = view_capsule(message.get("path"), workspace)
    return {Path(str(message.get("path"))).name for message in written}


def _compare(place: Mismatch, step: Step, heard: list[Json]) -> Mismatch | None:
    for message in heard:
        if problem := as_object(message.get("capsule")).get("unreadable"):
            return evolve(place, expected="a capsule that can be read", actual=problem)
    if not match_in_any_order(place.expected, heard):
        return evolve(place, actual=[_shown(message, place.expected) for message in heard])
    for key, fewest in step.distinct.items():
        values = [message[key] for message in heard if key in message]
        if len(set(map(repr, values))) < fewest:
            return evolve(place, expected=f"at least {fewest} values of {key}", actual=values)
    return None


def _shown(message: Json, expected: list[Json]) -> Any:
    alike = [pattern for pattern in expected if pattern["type"] == message["type"]]
    if alike:
        return narrowed(message, alike)
    return {key: value for key, value in message.items() if key != "capsule"}


def _strays(place: Mismatch, workspace: Path, announced: set[str]) -> Mismatch | None:
    on_disk = sorted(path.name for path in workspace.rglob("*.zip"))
    if on_disk == sorted(announced):
        return None
    return evolve(place, expected={"on disk": sorted(announced)}, actual={"on disk": on_disk})
