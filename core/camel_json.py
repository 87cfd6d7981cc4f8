"""The cattrs converter between attrs values and camelCase JSON."""

from typing import Any

from attrs import fields, has
from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from .naming import camel_case


def camel_converter() -> Converter:
    converter = Converter(unstruct_collection_overrides={tuple: list})

    def renames(kind: type) -> dict[str, Any]:
        return {each.name: override(rename=camel_case(each.name)) for each in fields(kind)}

    converter.register_structure_hook_factory(
        has, lambda kind: make_dict_structure_fn(kind, converter, **renames(kind))
    )
    converter.register_unstructure_hook_factory(
        has, lambda kind: make_dict_unstructure_fn(kind, converter, **renames(kind))
    )
    for scalar in (str, int, bool):
        converter.register_structure_hook(scalar, _exactly)
    return converter


def _exactly(value: object, kind: type) -> object:
    """cattrs would make "None" of a null, and true of "false". JSON may spell 1 as 1.0."""
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value
