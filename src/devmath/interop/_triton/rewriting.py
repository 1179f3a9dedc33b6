"""Tells the builder what a compiler would see in a kernel's source: its loops, and the values that are used twice."""

import ast
from typing import Any

from triton.runtime import interpreter

from .._uses import later_uses


def hook(name: str, *arguments: ast.expr, like: ast.expr) -> ast.Call:
    """The interpreter copies its own globals, the builder among them, into the kernel's."""
    builder = ast.Name("interpreter_builder", ast.Load())
    return ast.copy_location(ast.Call(ast.Attribute(builder, name, ast.Load()), list(arguments), []), like)


class Rewriter(interpreter.ASTTransformer):  # type: ignore[misc]
    def visit_Module(self, node: ast.Module) -> Any:
        for assignment, uses in later_uses(node).items():
            if uses.count > 1:
                assignment.value = hook("share", assignment.value, like=assignment.value)
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.iter, ast.Call) and ast.unparse(node.iter.func).rpartition(".")[2] == "range":
            keywords, node.iter = node.iter.keywords, hook("iterate", *node.iter.args, like=node.iter)
            node.iter.keywords = keywords
        return node
