"""A capsule of a long turn in a busy repository, with some of everything that can be cut."""

import json
from html.parser import HTMLParser

from support.command_line import packed
from support.harness import entries_of
from support.repos import make_repo, write
from support.session_logs import Log

REQUEST = "Rewrite the handlers.\n\n请保持\u3000格式 👨\u200d👩\u200d👧"
ERROR = "".join(f"checking rule {n}\n" for n in range(300)) + "Error: app.py is read-only"
HANDLERS = "".join(f'def handler_{n}():\n    return "ok"\n' for n in range(160))


def long_failure(folder, **settings):
    modules = {f"src/module_{n}.py": f"value = {n}\n" for n in range(123)}
    repo = make_repo(folder / "repo", {**modules, "lines.txt": "one\ntwo\n", ".env": "A=1\n"})
    write(repo, {name: f"{text}more = True\n" for name, text in modules.items()})
    write(repo, {".env": "DB_PASSWORD=q8Zr2LmXv91k\n", "notes.md": "new"})
    (repo / "lines.txt").write_bytes(b"one\r\ntwo\r\n")
    log = Log(repo).start(REQUEST)
    log.add("system/message", {"message": {"content": "You are careful.\n" * 90 + "Last rule."}})
    log.retry(1, 60_000, status=503, message="Overloaded").retry(2, 90_000, "RATE_LIMIT")
    log.say("First:\n1. read\n2. write").next_step()
    log.tool("DB_PASSWORD=q8Zr2LmXv91k", name="bash", arguments={"command": "cat .env"})
    log.tool("a line of output\n" * 10_000 + "The very end.", name="bash")
    log.tool(ERROR, "EACCES", name="write", arguments={"content": HANDLERS, "file_path": "app.py"})
    result = log.events.pop()
    for _ in range(20):
        log.tool()
    log.in_step("tool/result", result["data"]).end()
    (folder / "settings.json").write_text(json.dumps(settings))
    [capsule] = packed(log.write(folder), "--config", folder / "settings.json")
    return capsule


def texts_in(capsule):
    """Each line of each text, key and number in it, also in the JSON of a call's arguments."""

    def texts(value, key=None):
        if key == "arguments" and isinstance(value, str) and value.startswith("{"):
            value = json.loads(value)
        if isinstance(value, dict):
            for name, member in value.items():
                yield from (name, *texts(member, name))
        elif isinstance(value, list):
            yield from (text for item in value for text in texts(item))
        else:
            yield value if isinstance(value, str) else json.dumps(value)

    found = []
    for name, content in entries_of(capsule).items():
        values = content.splitlines() if name.endswith(".jsonl") else [content]
        is_json = name.endswith((".json", ".jsonl"))
        found += [name, *(texts(list(map(json.loads, values))) if is_json else [content.decode()])]
    return {line.expandtabs(1).strip() for text in found for line in text.split("\n")}


def missing_from(view, capsule):
    shown = " ".join(view.split())
    return sorted(text for text in texts_in(capsule) if " ".join(text.split()) not in shown)


def text_of_page(path):
    pieces, parser = [], HTMLParser()
    parser.handle_data = pieces.append
    parser.feed(path.read_text(encoding="utf-8"))
    return "".join(pieces)
