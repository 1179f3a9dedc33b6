"""Reads ahead in a kernel's source, because whether a product is fused depends on all that uses it."""

import ast
from dataclasses import dataclass


@dataclass
class Uses:
    """How the source goes on to use an assigned value."""

    count: int = 0
    only_in_sums: bool = True


def later_uses(function: ast.AST) -> dict[ast.Assign, Uses]:
    """The uses of each `name = a * b` and the like, in the order of the text."""
    uses: dict[ast.Assign, Uses] = {}
    current: dict[str, Uses] = {}

    def visit(node: ast.AST, in_sum: bool = False) -> None:
        operator = getattr(node, "op", None)
        in_sum_below = isinstance(operator, ast.Add | ast.Sub) or (in_sum and isinstance(operator, ast.USub))
        match node:
            case ast.Assign(targets=[ast.Name(target)]):
                visit(node.value)
                current.pop(target, None)
                if isinstance(node.value, ast.BinOp | ast.UnaryOp):
                    current[target] = uses[node] = Uses()
            case ast.Attribute(ast.Name(), "dtype" | "shape"):
                pass
            case ast.Name(used) if used in current:
                current[used].count += 1
                current[used].only_in_sums &= in_sum
            case _:
                for child in ast.iter_child_nodes(node):
                    visit(child, in_sum_below)
                if isinstance(node, ast.AugAssign):
                    current.pop(ast.unparse(node.target), None)

    visit(function)
    return uses
