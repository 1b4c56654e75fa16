"""Gives some of Lib's pure-Python modules ordinary work, and compiles others, for profile-guided optimisation."""

import argparse
import ast
import copy
import difflib
import fractions
import io
import os
import pprint
import textwrap
import tokenize
import tomllib


def source_of(module: str) -> str:
    with open(os.path.join(os.path.dirname(argparse.__file__), module + ".py"), encoding="utf-8") as file:
        return file.read()


for name in ("argparse", "typing", "inspect", "tarfile", "pydoc", "_pydecimal", "dataclasses", "enum", "subprocess"):
    for _ in range(5):
        compile(source_of(name), name, "exec")

source = source_of("difflib")
rewritten = ast.unparse(ast.parse(source))
changes = list(difflib.unified_diff(source.splitlines(), rewritten.splitlines()))
tokens = [token.string for token in tokenize.generate_tokens(io.StringIO(source).readline)]
paragraphs = textwrap.wrap(source)
settings = tomllib.loads("\n".join(f"[part{n}]\nsize = {n}\nnames = ['a', 'b']\nratio = {n}.5" for n in range(2000)))
report = pprint.pformat(copy.deepcopy(settings))
harmonic = sum(fractions.Fraction(1, n) for n in range(1, 2000))
