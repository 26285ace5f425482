"""Imports run one way, and the part that runs inside a spreadsheet stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MATHEMATICS = ("numpy", "scipy", "xladdin.errors", "xladdin.model")
FUNCTIONS = (*MATHEMATICS, "xladdin.functions")
CELLS = (*FUNCTIONS, "xladdin.cells")
ALLOWED = {
    "xladdin/model": MATHEMATICS,
    "xladdin/functions": FUNCTIONS,
    "xladdin/cells": CELLS,
    "xladdin": (*CELLS, "xladdin.hosts", "xlwings"),
    "generator/xladdin_generator/xlsx": (
        *MATHEMATICS,
        "openpyxl",
        "xladdin_generator.xlsx",
        "xladdin_generator.files",
    ),
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_run_one_way(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        for name in imported(path):
            assert name.startswith(ALLOWED[folder]) or name.split(".")[0] in sys.stdlib_module_names, (
                f"{path}: {name}"
            )


def test_scipy_special_loads_on_first_use():
    program = "import sys, xladdin_generator.teaching.marking; print('scipy.special' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
