import json

import pytest

from dsh_lifeline.core.stack.source_map import SourceMap, inline_map, map_url
from dsh_lifeline.core.stack.trace import UnresolvedError


def document(mappings="AAAA", **changes):
    plain = {"version": 3, "sources": ["a", "b"], "names": ["x", "y"], "mappings": mappings}
    return json.dumps(plain | changes).encode()


@pytest.mark.parametrize(
    ("mappings", "position", "expected"),
    [
        ("AAAA,ICEGC", (0, 3), ("a", 0, 0, None)),
        ("AAAA,ICEGC", (0, 4), ("b", 2, 3, "y")),
        ("AAAA,ICEGC;;EDDF", (2, 2), ("a", 1, 1, None)),  # only the column starts again on a line
        ("gBAgCA", (0, 16), ("a", 32, 0, None)),  # two digits
        ("QAAA,JACA", (0, 5), ("a", 1, 0, None)),  # out of order
        ("QAAA,JACA", (0, 9), ("a", 0, 0, None)),
    ],
)
def test_origin(mappings, position, expected):
    origin = SourceMap(document(mappings)).origin(*position)
    assert (origin.source, origin.line, origin.column, origin.name) == expected


@pytest.mark.parametrize(
    ("mappings", "position"),
    [("EAAA", (0, 1)), ("AAAA,E", (0, 2)), ("AAAA;;AAAA", (1, 0)), ("AAAA", (1, 0)), ("", (0, 0))],
)
def test_gap(mappings, position):
    with pytest.raises(UnresolvedError, match="nothing for this position"):
        SourceMap(document(mappings)).origin(*position)


def test_section_offset_shifts_columns_on_its_first_line_only():
    section = {"offset": {"line": 2, "column": 10}, "map": json.loads(document("AAAA;AACA,IACA"))}
    indexed = SourceMap(json.dumps({"version": 3, "sections": [section]}).encode())
    assert [indexed.origin(*at).line for at in [(2, 10), (3, 0), (3, 4)]] == [0, 1, 2]
    with pytest.raises(UnresolvedError):
        indexed.origin(2, 9)


@pytest.mark.parametrize("prefix", [b"\xef\xbb\xbf", b")]}'\n"])
def test_prefix(prefix):
    assert SourceMap(prefix + document()).origin(0, 0).source == "a"


@pytest.mark.parametrize(
    "content",
    [
        *(b"", b"[]", b"null", b"[" * 100_000, document(version=2), document(sources=None)),
        *(document(7), document("AA"), document("AAAg"), document("A!AA"), document("g" * 10**5)),
        *(document("AEAA"), document("ADAA"), document("AADA"), document(sections=[1])),
        document(sections=[{"offset": {"line": "1", "column": None}}]),
        document(sections=[{"offset": {"line": -0.5, "column": 0}, "map": json.loads(document())}]),
    ],
    ids=lambda content: content[-30:],
)
def test_invalid_map(content):
    with pytest.raises(UnresolvedError):
        SourceMap(content).origin(0, 0)


@pytest.mark.parametrize(
    ("script", "url"),
    [
        (b"//# sourceMappingURL=old\nf();//@ sourceMappingURL=new.map\r\n//# debugId=1", "new.map"),
        (b"/*# sourceMappingURL=a b.map */", "a b.map"),
        (b'code += "//# sourceMappingURL=" + name', None),
        (b"sourceMappingURL=a", None),
    ],
)
def test_map_url(script, url):
    assert map_url(script) == url


def test_inline_map():
    assert inline_map("data:application/json,%7B%7D") == b"{}"
    assert inline_map("data:application/json;base64,e30") == b"{}"
    with pytest.raises(UnresolvedError):
        inline_map("data:;base64,e")
