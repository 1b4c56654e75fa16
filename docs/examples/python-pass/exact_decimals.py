"""A pass that turns the float literals of demo.py into fractions."""

import ast


class Exact(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        if not isinstance(node.value, float):
            return node
        call = ast.Call(ast.Name("Fraction"), [ast.Constant(repr(node.value))], [])
        return ast.fix_missing_locations(ast.copy_location(call, node))


def rewrite(tree: ast.AST, filename: str) -> ast.AST:
    # A pass sees every module that is compiled, Lib's too.
    return Exact().visit(tree) if filename.endswith("demo.py") else tree
