"""Run by `nox -s package`: the wheel installs one package, whole, and not from the checkout."""

from importlib.metadata import files
from pathlib import Path

import dsh_lifeline

checkout = Path(__file__).parents[1]
installed = {path.as_posix() for path in files("dsh-lifeline")}
shipped = {
    f"dsh_lifeline/{path.relative_to(checkout).as_posix()}"
    for path in checkout.glob("adapters/**/*")
    if path.suffix in (".js", ".json", ".yml", ".css")
}

assert "site-packages" in dsh_lifeline.__file__
top_level = {name.split("/")[0] for name in installed if not name.startswith("..")}
assert {name for name in top_level if not name.endswith(".dist-info")} == {"dsh_lifeline"}
assert shipped | {"dsh_lifeline/py.typed"} <= installed, shipped - installed
for name in dsh_lifeline.__all__:
    getattr(dsh_lifeline, name)
