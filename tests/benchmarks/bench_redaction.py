"""Redaction time as a multiple of `zlib.compress(data, 1)`, on texts that are each seen once."""

import difflib
import json
import random
import subprocess
import sys
import sysconfig
import time
import uuid
import zlib
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from attrs import evolve
from measure import report, seconds

from cases import leaks
from cases.hostile import HOSTILE, repeated
from dsh_lifeline.core.redaction import RedactionContext, redact_documents

SIZES = (16 << 10, 512 << 10, 2 << 20)
TIMED_BYTES = 6 << 20
ORDINARY, WITH_SECRETS, ANY = 4, 10, 300
CONTEXT = RedactionContext(home="/home/dev", workspace="/home/dev/shop")


def source_files(files=None):
    files = sorted(files or Path(sysconfig.get_path("stdlib")).glob("*.py"))
    random.Random(0).shuffle(files)
    return [file.read_text(encoding="utf-8", errors="replace") for file in files]


def diffs(files):
    for number, text in enumerate(files):
        old = text.splitlines(keepends=True)
        new = [line.replace("e", "a", 1) if i % 11 == 0 else line for i, line in enumerate(old)]
        yield "".join(difflib.unified_diff(old, new, f"a/m{number}.py", f"b/m{number}.py"))


def json_log(files):
    """Tool calls, their results and token counts, as a session log has them."""
    rng = random.Random(0)
    pieces = (text[at : at + 1500] for text in files for at in range(0, len(text), 1500))
    for seq, piece in enumerate(pieces):
        call_id = str(uuid.UUID(int=rng.getrandbits(128)))
        arguments = json.dumps({"file_path": f"/home/dev/shop/m{seq}.py"})
        usage = {"inputTokens": rng.randrange(9999), "outputTokens": rng.randrange(999)}
        for kind, data in (
            ("tool/call", {"callId": call_id, "arguments": arguments, "usage": usage}),
            ("tool/result", {"callId": call_id, "content": [{"type": "text", "text": piece}]}),
        ):
            yield json.dumps({"type": kind, "seq": seq, "data": data}) + "\n"


def secrets(files, spacing):
    """Every kind of leak, with fresh values, and `spacing` bytes of source after each."""
    filler, at = "".join(files), 0
    for seed in count():
        for case in leaks.cases(seed):
            yield f"{case['text']}\n{filler[at : at + spacing]}\n"
            at = (at + spacing) % len(filler)


def texts(pieces, size):
    """Different texts of about `size` bytes."""
    data, made = bytearray(), 0
    for piece in pieces:
        data += piece.encode()
        while len(data) >= size:
            end = data.rfind(b"\n", 0, size) + 1 or size
            yield bytes(data[:end])
            del data[:end]
            made += size
            if made >= TIMED_BYTES:
                return


def cpu_seconds(work, *arguments):
    return seconds(lambda: work(*arguments), time.process_time)


def redact(data, context=CONTEXT):
    return redact_documents({"text": data}, context)


def against_zlib(name, pieces, size, budget):
    pairs = [
        (cpu_seconds(redact, data), cpu_seconds(zlib.compress, data, 1))
        for data in texts(pieces, size)
    ]
    ours, theirs = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
    detail = f"{ours * 1e3:.3g} ms against {theirs * 1e3:.3g} ms, {len(pairs)} texts"
    report(f"{name}, {size >> 10} KiB", ours / theirs, at_most=budget, detail=detail)


def hostile(files):
    """Against zlib on source, since zlib is quick on repeated text."""
    context = evolve(CONTEXT, emails=True)
    sources = list(texts(files, 512 << 10))
    baseline = sum(cpu_seconds(zlib.compress, data, 1) for data in sources) / len(sources)
    inputs = {f"512 KiB of {unit!r}": repeated(unit, 512 << 10) for unit in HOSTILE}
    inputs["512 KiB of nothing but secrets"] = next(texts(secrets(files, 0), 512 << 10))
    taken = {name: cpu_seconds(redact, data, context) for name, data in inputs.items()}
    slowest = sorted(taken, key=taken.get, reverse=True)
    over = sum(each > ANY * baseline for each in taken.values())
    for name in slowest[: max(over, 3)]:
        report(name, taken[name] / baseline, at_most=ANY, detail=f"{taken[name]:.2f} s")
    report(f"hostile texts over the budget, of {len(taken)}", over, at_most=0, unit="")

    def quickest(data):
        """Of three, since the worst of so many single ratios would only find noise."""
        return min(cpu_seconds(redact, data, context) for _ in range(3))

    def growth(name):
        return quickest(inputs[name]) / max(quickest(inputs[name][: 128 << 10]), baseline / 4)

    factor, name = max((growth(name), name) for name in slowest)
    report("four times the hostile text, at worst", factor, at_most=6, detail=name)


def known_values(files):
    draw, data = leaks._Draw(0, "known"), next(texts(files, 512 << 10))
    for number in (1000, 4000):
        context = evolve(CONTEXT, known_values=tuple(draw.chars(32) for _ in range(number)))
        taken = cpu_seconds(redact, data, context)
        report(f"512 KiB of source with {number} known values", taken * 1e3, unit="ms")


def import_time():
    code = (
        "import time, attrs, dsh_lifeline; start = time.process_time()\n"
        "import dsh_lifeline.core.redaction; print(time.process_time() - start)"
    )
    runs = [float(subprocess.check_output([sys.executable, "-P", "-c", code])) for _ in range(5)]
    report("importing the redactor, which compiles every rule", min(runs) * 1e3, unit="ms")


def main():
    files = source_files()
    client = source_files(Path(find_spec("openai").origin).parent.rglob("*.py"))
    workloads = {
        "source": (lambda: files, ORDINARY),
        "source that speaks of keys and tokens": (lambda: client, ORDINARY),
        "diffs": (lambda: diffs(files), ORDINARY),
        "JSON logs": (lambda: json_log(files), ORDINARY),
        "a secret in every 2 KiB": (lambda: secrets(files, 2048), WITH_SECRETS),
    }
    for name, (pieces, budget) in workloads.items():
        for size in SIZES:
            against_zlib(name, pieces(), size, budget)
    hostile(files)
    known_values(files)
    import_time()


if __name__ == "__main__":
    main()
