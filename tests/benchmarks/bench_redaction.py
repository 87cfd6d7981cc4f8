"""Redaction time as a share of `zlib.compress(data, 1)` on the same bytes, and on hostile input."""

import difflib
import json
import random
import sys
import sysconfig
import time
import uuid
import zlib
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from cases import leaks
from cases.more_leaks_hostile import HOSTILE, repeated
from dsh_lifeline.core.redaction import RedactionContext, redact_documents

SIZES = (16 << 10, 512 << 10, 2 << 20)
ROUNDS = 7
WITH_TARGET = ("/", "http://a:b", leaks._armor("BEGIN", "RSA"))
CONTEXT = RedactionContext(home="/home/dev", workspace="/home/dev/shop")


def source_files():
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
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
    for seed in range(1000):
        for case in leaks.cases(seed):
            yield f"{case['text']}\n{filler[at : at + spacing]}\n"
            at += spacing


def take(pieces, size):
    data = bytearray()
    for piece in pieces:
        data += piece.encode()
        if len(data) >= size:
            break
    return bytes(data[: data.rfind(b"\n", 0, size) + 1])


def best_seconds(work, data, rounds=ROUNDS):
    times = []
    for round_number in range(rounds):
        fresh = data + b"\n" * round_number  # identical documents would come from the cache
        start = time.process_time()
        work(fresh)
        times.append(time.process_time() - start)
    return min(times)


def redact(data):
    return redact_documents({"text": data}, CONTEXT)


def main():
    files = source_files()
    workloads = {
        "source": (files, 0.5),
        "diff": (diffs(files), 0.5),
        "JSON log": (json_log(files), 0.5),
        "a secret per 2 KiB": (secrets(files, 2048), 0.8),
        "nothing but secrets": (secrets(files, 0), 0.8),
    }
    redact(b"warm up")
    print(f"{'input':<22}{'KiB':>6}{'redact ms':>11}{'zlib ms':>9}{'ratio':>7}{'target':>8}")
    for name, (pieces, target) in workloads.items():
        largest = take(pieces, max(SIZES))
        for size in SIZES[:2] if name == "nothing but secrets" else SIZES:
            data = largest[: largest.rfind(b"\n", 0, size) + 1]
            ours = best_seconds(redact, data)
            theirs = best_seconds(lambda data: zlib.compress(data, 1), data)
            verdict = "" if ours / theirs <= target else "  missed"
            print(
                f"{name:<22}{size >> 10:>6}{ours * 1e3:>11.2f}{theirs * 1e3:>9.2f}"
                f"{ours / theirs:>7.2f}{target:>8}{verdict}"
            )
    patch = take(diffs(files), 512 << 10)
    first = best_seconds(redact, patch)
    again = best_seconds(lambda _: redact(patch), patch)
    print(f"\nThe same 512 KiB patch again: {again * 1e3:.2f} ms, after {first * 1e3:.2f} ms")
    seconds = {unit: best_seconds(redact, repeated(unit, 512 << 10), 1) for unit in HOSTILE}
    print("\n512 KiB of one text, repeated: three with a target of 0.5 s, and the slowest")
    for unit in (*WITH_TARGET, *sorted(seconds, key=seconds.get, reverse=True)[:5]):
        print(f"{seconds[unit]:>7.3f} s  {unit!r}")


if __name__ == "__main__":
    main()
