"""The specification, the vectors, the tests and the code refer to each other truly."""

import re
import subprocess
import sys
from pathlib import Path
from shutil import copy, copytree

from dsh_lifeline.adapters.conformance.suite import load_vectors

ROOT = Path(__file__).parents[2]
SPEC = ROOT / "docs/spec"
RULE_ID = r"\b(?:RETRY|PACE|FLEET|FALL|WIRE|SHARE|LOG|TRIGGER|DEDUP|FORMAT|PROTO|CONFIG)-\d+"
PAGES = "\n".join(page.read_text(encoding="utf-8") for page in sorted(SPEC.glob("*.md")))
RULES = re.findall(rf"^- \*\*({RULE_ID})\*\* (.*(?:\n  .*)*)", PAGES, re.MULTILINE)
NAMED_TESTS = re.findall(r"^\| (.+) \| `(tests/.+)::(\w+)` \|$", PAGES, re.MULTILINE)


def test_each_rule_has_an_id_of_its_own_and_says_whose_it_is():
    assert len(dict(RULES)) == len(RULES) == PAGES.count("\n- **")
    assert not [rule for rule, text in RULES if not re.match(r"\*\((original|ours)\)\* ", text)]


def test_every_must_has_a_vector_or_a_named_test():
    checked = {rule for vector in load_vectors() for rule in vector.rules}
    checked |= {rule for rules, _, _ in NAMED_TESTS for rule in rules.split(", ")}
    assert {rule for rule, text in RULES if "MUST" in text} == checked


def test_the_named_tests_exist():
    assert NAMED_TESTS
    for _, path, name in NAMED_TESTS:
        assert f"\ndef {name}(" in (ROOT / path).read_text(encoding="utf-8"), f"{path}::{name}"


def test_every_rule_that_is_cited_exists():
    citing = [
        path for part in ("core", "ports", "adapters") for path in ROOT.glob(f"{part}/**/*.py")
    ]
    texts = [path.read_text(encoding="utf-8") for path in [*citing, *ROOT.glob("docs/**/*.md")]]
    assert set(re.findall(RULE_ID, "\n".join(texts))) == dict(RULES).keys()


def generate(*arguments):
    command = [sys.executable, "-m", "docs.generate", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_nothing_generated_is_stale():
    done = generate("--check")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_stale_table_or_schema_is_noticed_and_mended(tmp_path):
    copytree(SPEC, tmp_path / "spec")
    copy(ROOT / "docs/settings.md", tmp_path)
    page = tmp_path / "spec/retry.md"
    page.write_bytes(page.read_bytes().replace(b"waiting --> aborted", b"waiting --> idle"))
    (tmp_path / "spec/schemas/failure.schema.json").unlink()

    done = generate("--check", tmp_path)
    assert done.returncode == 1
    assert {"spec/schemas/failure.schema.json", "spec/retry.md"} <= set(done.stdout.split())
    generate(tmp_path)
    assert b"waiting --> aborted" in page.read_bytes()
