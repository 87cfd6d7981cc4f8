"""Joins the modules of `plugin/client` into the one script that DSH's web UI loads."""

from pathlib import Path

from ....core.json_codec import dumps
from ....core.version import NAME
from ..server.phrases import PHRASES
from .card import card_description

# An error that left the factory would stop the whole UI from loading.
_SCRIPT = b"""\
// Written by `dsh-lifeline install`.
window.__ModuleLoader__.load({ id: %(name)s, factory(requireFromHost) {
const modules = {
%(modules)s
}
const loaded = {}
function require(name) {
  if (!modules[name]) return requireFromHost(name)
  if (!loaded[name]) modules[name]((loaded[name] = {}))
  return loaded[name].exports
}
try {
  return require('./index.cjs')
} catch (error) {
  console.warn(%(name)s, 'is missing from this page:', error)
  return { apply() {} }
}
} })
"""


def client_script(folder: Path) -> bytes:
    sources = {"card.json": _module(card_description()), "phrases.json": _module(PHRASES)}
    for path in sorted(folder.iterdir()):
        if path.suffix == ".css":
            sources[path.name] = _module(path.read_text("utf-8"))
        elif path.suffix == ".cjs":
            sources[path.name] = path.read_bytes()
    modules = (b"%s(module) {\n%s}," % (dumps(f"./{name}"), code) for name, code in sources.items())
    return _SCRIPT % {b"name": dumps(NAME), b"modules": b"\n".join(modules)}


def _module(value: object) -> bytes:
    return b"module.exports = " + dumps(value) + b"\n"
