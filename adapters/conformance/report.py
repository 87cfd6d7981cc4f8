"""Results by rule, as text or as JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ...core.printable import one_line
from .runner import Mismatch, Result, Status

_SHOWN_CHARS = 1500


def json_report(results: Sequence[Result]) -> dict[str, Any]:
    return {
        "passed": all(result.status == "passed" for result in results),
        "rules": {rule: _status(checks) for rule, checks in _by_rule(results).items()},
        "vectors": [
            {"name": each.vector.name, "rules": each.vector.rules, "status": each.status}
            | ({"step": each.mismatch.step, **_sides(each.mismatch)} if each.mismatch else {})
            for each in results
        ],
    }


def text_report(results: Sequence[Result]) -> Iterator[str]:
    for rule, checks in _by_rule(results).items():
        passed = sum(check.status == "passed" for check in checks)
        if any(check.status != "not run" for check in checks):
            yield f"{rule:<11}{_status(checks):<9}{passed}/{len(checks)}"
    for result in results:
        if mismatch := result.mismatch:
            yield ""
            yield f"{', '.join(result.vector.rules)}: {result.vector.name} (step {mismatch.step})"
            yield from (f"  {name:<9} {_line(side)}" for name, side in _sides(mismatch).items())
    counts = Counter(result.status for result in results)
    yield ""
    yield "Vectors: " + ", ".join(f"{count} {status}" for status, count in counts.items())


def _by_rule(results: Sequence[Result]) -> dict[str, list[Result]]:
    def order(rule: str) -> tuple[str, int]:
        family, _, number = rule.partition("-")
        return family, int(number)

    rules = sorted({rule for result in results for rule in result.vector.rules}, key=order)
    return {rule: [each for each in results if rule in each.vector.rules] for rule in rules}


def _status(checks: Sequence[Result]) -> Status:
    statuses = {check.status for check in checks}
    return "failed" if "failed" in statuses else "not run" if "not run" in statuses else "passed"


def _sides(mismatch: Mismatch) -> dict[str, Any]:
    return {"sent": mismatch.sent, "expected": mismatch.expected, "actual": mismatch.actual}


def _line(value: object) -> str:
    text = one_line(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    return text if len(text) <= _SHOWN_CHARS else f"{text[:_SHOWN_CHARS]}..."
