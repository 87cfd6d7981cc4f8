"""Renders the templates, as pages that run no script and load nothing."""

import base64
import hashlib
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...core import wording
from ...core.capsule.tool_call import is_short, size_of
from ...core.printable import many_lines
from . import text


def rendered(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (
        *(wording.counted, wording.duration_in_words, is_short, size_of),
        *(text.clipped, text.clock_time, text.start_and_rest, text.time_span),
    )
    environment.filters |= {each.__name__: each for each in filters}
    css = environment.get_template("page.css").render()
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    environment.globals |= {"css": Markup(css), "css_digest": Markup(digest)}
    return environment


def _printable(value: object) -> object:
    """Everything that a template prints passes here, and is then escaped."""
    if isinstance(value, Markup | int | float):
        return value
    return many_lines(str(value)).encode(errors="replace").decode()
