"""Runs each detector over a plain text, and its findings through its filters."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from .detectors import (
    assignment,
    command,
    container,
    email,
    entropy,
    http,
    private_key,
    proximity,
    table,
    url,
    vendor,
)
from .detectors.indexed import IndexedText
from .filters import code, placeholder, prose, public_id
from .filters.value import is_no_secret
from .model import Finding
from .rules.names import STEMS
from .text.bounds import JUDGED_LENGTH
from .text.encoded import DUMP_SIGNS, ESCAPE_SIGNS
from .text.search import KeywordGroups
from .text.spans import Spans

Detector = Callable[[IndexedText], Iterable[Finding]]
Filter = Callable[[str, Finding, str], bool]
"""Takes the value, its finding and the whole text. True drops the finding."""

# Those that drop the most come first.
ASSIGNMENT_FILTERS = (
    prose.is_next_word,
    is_no_secret,
    code.is_expression,
    code.is_variable,
    code.is_type,
    code.is_constant,
    code.is_pattern,
    code.is_between_strings,
    prose.is_next_word_in_chinese,
    prose.is_label,
    prose.is_next_in_list,
    placeholder.is_usage,
    public_id.is_identifier,
)

# Of two findings with the same bounds, the earlier one gives its rule.
DETECTORS: Sequence[tuple[Detector, Sequence[Filter]]] = (
    (vendor.detect, [placeholder.is_sample_token]),
    (vendor.detect_unlisted, [placeholder.is_sample_token]),
    (private_key.detect, []),
    (http.detect, [placeholder.stands_for_secret]),
    (assignment.detect, ASSIGNMENT_FILTERS),
    (container.detect_kubernetes, [is_no_secret]),
    (command.detect, [is_no_secret]),
    (command.detect_piped, [is_no_secret]),
    (command.detect_calls, [is_no_secret, prose.is_argument_label]),
    (table.detect, [is_no_secret]),
    (table.detect_inserts, [is_no_secret]),
    (url.detect_user_info, [placeholder.stands_for_secret]),
    (url.detect_parameters, []),
    (url.detect_paths, []),
)
FALLBACK_DETECTORS = (entropy.detect, proximity.detect)
"""They judge only the words that no detector before them has taken."""
FALLBACK_FILTERS = (placeholder.stands_for_secret, code.is_fragment, placeholder.is_encoded_word)


_KEYWORDS = KeywordGroups(
    *chain.from_iterable(
        module.KEYWORDS
        for module in (command, container, http, private_key, proximity, table, url, vendor)
    ),
    STEMS,
    ESCAPE_SIGNS,
    DUMP_SIGNS,
)


def index(text: str) -> IndexedText:
    return IndexedText(text, _KEYWORDS)


def scan(indexed: IndexedText, *, emails: bool = False) -> list[Finding]:
    found: list[Finding] = []
    for detect, filters in DETECTORS:
        found += _filtered(detect(indexed), filters, indexed.text)
    for fallback in (*FALLBACK_DETECTORS, *([email.detect] if emails else [])):
        taken = Spans((finding.start, finding.end) for finding in found)
        found += _filtered(fallback(indexed, taken), FALLBACK_FILTERS, indexed.text)
    return found


def _filtered(found: Iterable[Finding], filters: Sequence[Filter], text: str) -> Iterator[Finding]:
    for finding in found:
        value = text[finding.start : min(finding.end, finding.start + JUDGED_LENGTH)]
        for is_false_positive in () if finding.strength is None else filters:
            if is_false_positive(value, finding, text):
                break
        else:
            yield finding
