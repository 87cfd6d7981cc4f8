"""Session logs as DSH writes them, built event by event."""

import json
import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

START_MS = 1_786_695_631_000


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def frames(lines, per_frame=3):
    """Many zstd frames in a row, the header in one of its own."""
    batches = [lines[:1], *(lines[n : n + per_frame] for n in range(1, len(lines), per_frame))]
    return [zstd.compress(b"".join(batch)) for batch in batches]


class Log:
    def __init__(self, cwd, id="s1", version=4, **header):
        self.header = {"type": "session", "version": version, "id": id, "cwd": str(cwd), **header}
        self.events, self.seq, self.time = [], 0, START_MS
        self.turn = self.step = 0

    def add(self, type, data=None, after_ms=10, **fields):
        self.time += after_ms
        event = {"type": type, "seq": self.seq, "time": self.time, "data": data or {}}
        self.events.append(event | fields)
        self.seq += 1
        return self

    def in_step(self, type, data=None, **options):
        return self.add(type, {"turn": self.turn, "step": self.step, **(data or {})}, **options)

    def start(self, prompt="Go."):
        self.turn, self.step = self.turn + 1, 0
        self.add("turn/start", {"turn": self.turn}).next_step()
        return self.add("user/message", {"content": [{"type": "text", "text": prompt}]})

    def next_step(self):
        self.step += 1
        return self.in_step("step/start")

    def say(self, text):
        pieces = [text[n : n + 5] for n in range(0, len(text), 5)]
        row = {"index": 0, "dt": [1] * (len(pieces) - 1), "texts": pieces}
        data = {"message": {"role": "assistant", "content": [{"type": "text", "text": text}]}}
        if self.header["version"] >= 2:
            data["stream"] = [{"type": "text-chunks", "time0": self.time, **row}]
        else:
            self.in_step("assistant/chunk", {"chunk": {"type": "block-start", "index": 0}})
            place = {"seq0": self.seq, "time0": self.time}
            self.events.append({"type": "text-chunks", **place, "data": row})
            self.seq += len(pieces)
        return self.in_step("assistant/message", data)

    def tool(self, text="ok", code=None, name="read", arguments=None, **fields):
        call_id = f"call_{self.seq}"
        arguments = json.dumps(arguments or {"file_path": "deploy.yml"})
        self.in_step("tool/call", {"callId": call_id, "name": name, "arguments": arguments})
        content = [{"type": "text", "text": text}]
        result = {"toolCallId": call_id, "content": content, "isError": code is not None}
        if self.header["version"] < 4:
            result = {"content": [{"type": "tool-result", **result}]}
        error = {"error": {"name": "ToolError", "code": code}} if code else {}
        return self.in_step("tool/result", {"message": result, **error}, **fields)

    def retry(self, number, delay_ms, code="SERVER", policy="dsh-lifeline", **failure):
        """The failure, and the wait after it."""
        chain = {"retryId": policy, "retry": number}
        mode = "always" if policy == "dsh-lifeline" else "normal"
        failure = {"code": code, "message": "It failed", **failure}
        data = {"mode": mode, "policyKey": policy, "delayMs": delay_ms, "failure": failure}
        self.in_step("llm/retry", chain | data)
        return self.in_step("llm/retry-started", chain, after_ms=delay_ms)

    def end(self, kind="completed", **error):
        reason = {"kind": kind, "error": error} if error else {"kind": kind}
        return self.in_step("step/end").add("turn/end", {"turn": self.turn, "reason": reason})

    def lines(self, spell=compact):
        return [f"{spell(value)}\n".encode() for value in [self.header, *self.events]]

    def content(self, spell=compact):
        return b"".join(self.lines(spell))

    def write(self, folder, compressed=False):
        version = self.header["version"]
        name = f"session{f'.v{version}' if version else ''}.jsonl{'.zstd' * compressed}"
        folder.mkdir(parents=True, exist_ok=True)
        content = b"".join(frames(self.lines())) if compressed else self.content()
        (folder / name).write_bytes(content)
        return folder / name
