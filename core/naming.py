"""Python's snake_case names, as files and the wire spell them."""


def camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def kebab_case(class_name: str) -> str:
    return "".join(f"-{char.lower()}" if char.isupper() else char for char in class_name)[1:]
