"""The redactor's entry points."""

from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import field, frozen

from .context import RedactionContext
from .finding import utf8

_NO_CONTEXT = RedactionContext()


@frozen
class Redacted:
    documents: dict[str, bytes] = field(repr=False)
    by_rule: dict[str, int]
    by_document: dict[str, dict[str, int]]
    """Counts by rule, for the documents that changed."""

    @property
    def total(self) -> int:
        return sum(self.by_rule.values())


def redact_text(text: str, context: RedactionContext = _NO_CONTEXT) -> str:
    from .passes import redact_together  # compiles the rules

    documents, counts = redact_together({"": utf8(text)}, context, ())
    return documents[""].decode(errors="surrogatepass") if counts else text


def redact_documents(
    documents: Mapping[str, bytes],
    context: RedactionContext = _NO_CONTEXT,
    learn_from: Sequence[bytes] = (),
) -> Redacted:
    """Redact one capsule: a secret recognised in any text is removed from every document.

    `learn_from` is searched for secrets but not returned. Documents named `*.json` or `*.jsonl`
    must be JSON, and stay so.
    """
    from .passes import redact_together  # compiles the rules

    redacted, counts = redact_together(documents, context, learn_from)
    by_rule = sum(counts.values(), Counter[str]())
    by_document = {name: dict(sorted(count.items())) for name, count in counts.items()}
    return Redacted(redacted, dict(sorted(by_rule.items())), by_document)
