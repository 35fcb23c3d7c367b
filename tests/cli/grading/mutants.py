"""Generates mechanical mutants of Python source code."""

import ast

COMPARISONS = ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq
OPERATOR_GROUPS = COMPARISONS, (ast.Add, ast.Sub, ast.Mult), (ast.And, ast.Or), (ast.In, ast.NotIn)
SWAPPED_NAMES = {"a": "b", "b": "a", "triple": "pair", "pair": "triple", "min": "max", "max": "min"}


def list_other_operators(operator):
    group = next((group for group in OPERATOR_GROUPS if type(operator) in group), ())
    return [other() for other in group if other is not type(operator)]


def list_changes(node):
    """Return each change to `node`, as the name of an attribute and its new value."""
    match node:
        case ast.Compare(ops=[operator]):
            return [("ops", [other]) for other in list_other_operators(operator)]
        case ast.BinOp() | ast.AugAssign():
            return [("op", other) for other in list_other_operators(node.op)]
        case ast.BoolOp(values=values):
            omissions = [values[:index] + values[index + 1 :] for index in range(len(values))]
            return [
                *(("op", other) for other in list_other_operators(node.op)),
                *(("values", operands * 2) for operands in omissions),
            ]
        case ast.If() | ast.IfExp():
            return [("test", ast.Constant(value)) for value in (False, True)]
        case ast.Constant(value=bool(value)):
            return [("value", not value)]
        case ast.Constant(value=int(value)):
            return [("value", value - 1), ("value", value + 1)]
        case ast.Constant(value=str(value)):
            return [("value", value[1:]), ("value", value[:-1])]
        case ast.Name(id=name, ctx=ast.Load()) if name in SWAPPED_NAMES:
            return [("id", SWAPPED_NAMES[name])]
    return []


def generate_mutants(source):
    """Yield a description and the code object of each mutant, which has one change."""
    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        for name, new_value in list_changes(node):
            old_value = getattr(node, name)
            setattr(node, name, new_value)
            code = compile(ast.fix_missing_locations(tree), "mutant", "exec")
            yield f"{node.lineno}:{node.col_offset} {ast.unparse(node)}", code
            setattr(node, name, old_value)
