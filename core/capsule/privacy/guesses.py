"""Takes a word for a secret by its look, where no name or rule says that it is one.

No list of the places where a secret can stand is ever complete. So a word with a secret's look goes
unless the text says what else it is: by a label such as `id`, by the path that it is a part of, or
by the command that printed it. Only a look that ids and names often have needs a cue as well.
"""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import chain
from urllib.parse import unquote

from ...json_codec import as_object, loads_whole
from ...redaction import secret_env_values
from ...redaction.names import strength_of, words_of
from ...redaction.text.search import WIDE, Keywords, line_before, one_byte_each
from ...redaction.text.shapes import is_generated_password
from ..entries import (
    DIAGNOSIS,
    GIT_COMMITS,
    GIT_INDEX,
    GIT_WORKING_TREE,
    STACK_TEXT,
    TIMELINE,
    Entries,
    text_in,
)
from . import cues
from .grouped import grouped_values
from .looks import Look, words_with_a_look
from .passages import Passage, passage, patch_passages, timeline_passages


class _Verdict(Enum):
    """On one mention of a word."""

    EXPLAINED = auto()
    """The text says that it is an id, a hash or a name."""
    UNCLEAR = auto()
    UNEXPLAINED = auto()
    """A secret, unless it is explained elsewhere or is one of a list."""
    SECRET = auto()


_LONGEST_LIST = 8
_MOST_OF_A_LOOK = 256  # more are data, such as test vectors or a file in base64
_MENTIONS_JUDGED = 16
_REACH = 160
_WORDS_IN_AN_ANSWER = 3
_SHORT_MESSAGE = 600  # a longer one is mostly pasted code or logs

_ESCAPES = (re.compile(r"%[2-7][\dA-F]"), re.compile(r"&(?:amp|quot|#\w++);"))
_LABEL = re.compile(
    r"""(?<![\w-])((?:[A-Z]\w++ )?[\w-]++)"""
    r"""(?:["'\]]? *+[:=]>? *+| ++(?:is )?|[/(>])"""
    r"""[\[("'`<#]*+[\w-]*+\Z"""  # it may have a prefix, as in `msg_`
)
_BEFORE_PART = re.compile(r"/[\w.@/-]*/[\w.-]*\Z|\w[.@#]\Z")
_AFTER_PART = re.compile(r"""/|\.[a-z]|=\w|:/|:\d++(?!:)|@[\w-]+\.[a-z]""")
# Without quotes, the sentence's punctuation, and the `user:` of `user:password`.
_TYPED_WORD = re.compile(r"""["'`]*+(?:[a-z]{2,40}+[:/])?(\S{1,160}?)["'`.,;:]{,4}(?!\S)|\S++""")
_ONE_WORD = re.compile(r"[\w!@#$%^&*-]+", re.ASCII)
_BEFORE_VALUE = (":", "=", "-p", "-p ", "  ", "\t")
_IN_URL = re.compile(r"://\S*\Z")


def guessed_in(entries: Entries) -> list[str]:
    """In those entries of a capsule that quote the session or the project."""
    lines = filter(None, entries.get(TIMELINE, b"").split(b"\n"))
    events = (as_object(loads_whole(line)) for line in lines)
    patches = patch_passages(entries.get(name, b"") for name in (GIT_INDEX, GIT_WORKING_TREE))
    others = (passage(text_in(entries, name)) for name in (DIAGNOSIS, STACK_TEXT))
    commits = passage(text_in(entries, GIT_COMMITS), "git log")
    return guessed_values(chain(timeline_passages(events), patches, others, [commits]))


def guessed_values(passages: Iterable[Passage]) -> list[str]:
    secrets, unexplained, explained = list[str](), list[str](), set[str]()
    for reading in chain.from_iterable(map(_readings, passages)):
        secrets += chain(grouped_values(reading), _typed_words(reading) if reading.is_typed else ())
        lists = defaultdict[Look, dict[str, None]](dict)
        for word, look, verdict in _mentions(reading):
            if verdict is _Verdict.EXPLAINED:
                explained.add(word)
            elif verdict is _Verdict.UNEXPLAINED:
                lists[look][word] = None
            elif verdict is _Verdict.SECRET:
                # A commit stays a commit, though another passage has it near the word `token`.
                (unexplained if look is Look.ID else secrets).append(word)
        unexplained += (w for words in lists.values() if len(words) <= _LONGEST_LIST for w in words)
    return list(dict.fromkeys([*secrets, *(w for w in unexplained if w not in explained)]))


def _readings(written: Passage) -> Iterator[Passage]:
    """As it is, since `%26` may be a part of a password, and without escapes of URLs and XML."""
    if written.text:
        yield written
    if any(escape.search(written.text) for escape in _ESCAPES):
        yield written._replace(text=unquote(unquote(html.unescape(written.text))))


def _typed_words(reading: Passage) -> Iterator[str]:
    """Those with no look: a whole reply to words about a secret, or one with any punctuation."""
    words = _TYPED_WORD.findall(reading.text)
    if len(words) == 1 and cues.SECRET.search(reading.heading) and _may_be_password(words[0]):
        yield words[0]
    elif len(reading.text) <= _SHORT_MESSAGE or cues.SECRET.search(reading.text[:_SHORT_MESSAGE]):
        yield from filter(is_generated_password, words)


def _may_be_password(reply: str) -> bool:
    is_word = _ONE_WORD.fullmatch(reply) is not None and reply.lower() not in cues.REPLIES
    return is_word and bool(secret_env_values({"PASSWORD": reply.replace("_", "-")}))


def _mentions(reading: Passage) -> Iterator[tuple[str, Look, _Verdict]]:
    looks = words_with_a_look(reading.text)
    sizes = Counter[Look](look for look in looks.values() if look is not Look.PASSWORD)
    if words := [word for word in looks if sizes[looks[word]] <= _MOST_OF_A_LOOK]:
        counts = Counter[int]()
        search = Keywords(words, overlapping=True, used_once=True)
        for index, start, end in search.find(one_byte_each(reading.text)):
            counts[index] += 1
            if counts[index] <= _MENTIONS_JUDGED:
                word = words[index]
                yield word, looks[word], _judge(_Mention(reading, start, end), looks[word])


class _Mention:
    def __init__(self, reading: Passage, start: int, end: int) -> None:
        text, self.heading, self.is_typed = reading
        self.word, self.lead = text[start:end], line_before(text, start)
        self.before, self.after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        self.label = label[1] if (label := _LABEL.search(self.lead)) else ""
        self.is_quoted = self.lead.endswith(("'", '"', "`")) and self.after[:1] == self.lead[-1]
        self.is_after_user = self.lead.endswith((":", "/")) and not self.lead.endswith("::")
        self.is_part = bool(_AFTER_PART.match(self.after) or _BEFORE_PART.search(self.lead))
        """Of a path, a host's name or an address."""
        is_short = len(text) <= 2 * _REACH and len(text.split()) <= _WORDS_IN_AN_ANSWER
        self.is_answer = is_short and bool(self.heading)
        """Nearly all the output of a call, or the reply to a question."""

    def is_near(self, cue: re.Pattern[str]) -> bool:
        return any(map(cue.search, (self.heading, self.before, self.after)))

    def is_labelled(self, labels: frozenset[str]) -> bool:
        """Of names such as `publicKey` and `Secret ID`, the redactor knows which are harmless."""
        if cues.IN_SECRETS_NAME.search(self.label):
            return not strength_of(self.label)
        return not labels.isdisjoint(words_of(self.label)[-1:])


def _judge(mention: _Mention, look: Look) -> _Verdict:
    if look is Look.PASSWORD or (mention.is_after_user and mention.after.startswith("@")):
        return _Verdict.SECRET
    if look is Look.RANDOM:
        return _judge_random(mention)
    if look in (Look.HASH, Look.ID):
        return _judge_hash(mention, look)
    return _judge_name(mention, look)


def _judge_random(mention: _Mention) -> _Verdict:
    if mention.is_labelled(cues.ID_LABELS):
        return _Verdict.EXPLAINED
    is_sure = len(mention.word) >= WIDE or mention.is_near(cues.SECRET)
    return _Verdict.SECRET if is_sure else _Verdict.UNEXPLAINED


def _judge_hash(mention: _Mention, look: Look) -> _Verdict:
    is_printed = cues.PRINTS_HASHES.search(mention.heading) and not mention.is_quoted
    if is_printed or mention.is_labelled(cues.HASH_LABELS):
        return _Verdict.EXPLAINED
    is_uuid = "-" in mention.word
    may_be_key_in_url = _IN_URL.search(mention.lead) and not mention.after.startswith(".")
    if mention.is_part and (is_uuid or not may_be_key_in_url):
        return _Verdict.UNCLEAR
    # The nearest word that speaks of either decides.
    for nearest in list(cues.SECRET_OR_HASH.finditer(f"{mention.heading}\n{mention.before}"))[-1:]:
        return _Verdict.SECRET if nearest["secret"] else _Verdict.UNCLEAR
    is_offered = mention.is_typed and mention.is_near(cues.SECRET)
    is_shown = is_offered or mention.is_answer or (mention.is_quoted and not is_uuid)
    return _Verdict.UNEXPLAINED if look is Look.HASH or is_shown else _Verdict.UNCLEAR


def _judge_name(mention: _Mention, look: Look) -> _Verdict:
    is_cued = mention.is_near(cues.SECRET)
    is_printed = mention.is_answer and cues.PRINTS_NAMES.search(mention.heading) and not is_cued
    if is_printed or (mention.is_labelled(cues.NAME_LABELS) and not mention.is_after_user):
        return _Verdict.EXPLAINED
    if mention.is_part:
        return _Verdict.UNCLEAR
    if look is Look.CHOSEN:
        return _Verdict.SECRET if is_cued else _Verdict.UNEXPLAINED
    is_set_off = mention.is_quoted or mention.is_answer or mention.lead.endswith(_BEFORE_VALUE)
    is_offered = is_set_off or mention.is_typed
    return _Verdict.UNEXPLAINED if is_offered and mention.is_near(cues.LOGIN) else _Verdict.UNCLEAR
