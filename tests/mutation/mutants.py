"""Every way to make one small change to a module's syntax tree."""

import ast
import copy
from dataclasses import dataclass

COMPARISONS = {
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
ARITHMETIC = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.FloorDiv,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any", "reversed": "iter"}


@dataclass(frozen=True)
class Mutant:
    """`name` has no line number, so that it outlives edits elsewhere in the file."""

    name: str
    line: int
    source: str


def mutants_of(source):
    tree = ast.parse(source)
    enums = _enums(tree)
    for put, node, statement in list(_places(tree, None)):
        for replacement in _changes(node, enums):
            before = _first_line(statement)
            put(replacement)
            after = _first_line(replacement if node is statement else statement)
            mutated = ast.unparse(ast.fix_missing_locations(tree))
            put(node)
            if before == after or len(before) > 200:  # a long statement is known by the part
                before, after = f"{before[:40]} ... {_first_line(node)}", _first_line(replacement)
            yield Mutant(f"{before}  =>  {after}", node.lineno, mutated)


def _first_line(node):
    return ast.unparse(node).partition("\n")[0]


def _enums(tree):
    return {
        node.name: [each.targets[0].id for each in node.body if isinstance(each, ast.Assign)]
        for node in tree.body
        if isinstance(node, ast.ClassDef) and any("Enum" in ast.unparse(b) for b in node.bases)
    }


def _places(parent, statement):
    """Each node that runs, a way to replace it, and the statement that it is in."""
    for field, value in ast.iter_fields(parent):
        if field in ("annotation", "returns", "pattern", "targets", "target"):
            continue
        for index, node in enumerate(value if isinstance(value, list) else [value]):
            if not isinstance(node, ast.AST) or _only_describes(node):
                continue

            def put(new, field=field, value=value, index=index):
                if isinstance(value, list):
                    value[index] = new
                else:
                    setattr(parent, field, new)

            inside = node if isinstance(node, ast.stmt) else statement
            yield put, node, inside
            if not isinstance(node, ast.JoinedStr):  # the wording of a reason is free
                yield from _places(node, inside)


def _only_describes(node):
    """A docstring, a type alias or a type variable."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return True
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name[0].isupper() and not name.isupper()
    return False


def _but(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _without_each(items):
    return [items[:index] + items[index + 1 :] for index in range(len(items))]


def _changes(node, enums):
    match node:
        case ast.Compare(ops=operators):
            return [
                _but(node, ops=[*operators[:index], other(), *operators[index + 1 :]])
                for index, operator in enumerate(operators)
                for other in COMPARISONS[type(operator)]
            ]
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) if type(operator) in ARITHMETIC:
            return [_but(node, op=ARITHMETIC[type(operator)]())]
        case ast.BoolOp(op=operator, values=values):
            swapped = _but(node, op=ast.Or() if isinstance(operator, ast.And) else ast.And())
            return [swapped, *(_but(node, values=rest) for rest in _without_each(values))]
        case ast.UnaryOp(operand=operand):
            return [operand]
        case ast.If(test=test) | ast.IfExp(test=test) if not isinstance(test, ast.NamedExpr):
            return [_but(node, test=ast.Constant(always)) for always in (True, False)]
        case ast.Constant(value=bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(value=int(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Constant(value=float(value)):
            return [ast.Constant(value + 1)]
        case ast.Constant(value=None):
            return [ast.Constant(0)]
        case ast.Constant(value=str(value)):
            return [ast.Constant("XX" if value != "XX" else "")]
        case ast.JoinedStr():
            return [ast.Constant("XX")]
        case ast.Name(id=name) if name in OPPOSITES:
            return [_but(node, id=OPPOSITES[name])]
        case ast.Attribute(value=ast.Name(id=enum), attr=member) if member in enums.get(enum, ()):
            return [_but(node, attr=enums[enum][enums[enum].index(member) - 1])]
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            return [_but(node, elts=rest) for rest in _without_each(items)]
        case ast.Call(func=ast.Name(id="evolve"), keywords=keywords):
            return [_but(node, keywords=rest) for rest in _without_each(keywords)]
        case ast.Expr(value=ast.Call()) | ast.Assign() if node.col_offset > 4:
            return [ast.Pass()]
    return []
