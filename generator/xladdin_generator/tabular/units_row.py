"""A row of units right below the header. docs/reading.md states the rule."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from xladdin_generator.tabular.cells import cell_text
from xladdin_generator.tabular.table import Batch

_IN_BRACKETS = re.compile(r"[(\[].*[)\]]")


def units_row(
    first: Batch, values: Any, figures: Sequence[int], labels: Sequence[int], unit: str
) -> dict[int, str]:
    """A cell of it by its number, if there is one. `values` has a line for each of the columns `figures`."""
    texts = [text for position in figures if (text := cell_text(first.columns[position], 0))]
    if not texts or not np.isnan(values[:, 0]).all():
        return {}
    unlabelled = bool(labels) and not any(cell_text(first.columns[position], 0) for position in labels)

    def is_unit(text: str) -> bool:
        return (
            text == unit or bool(_IN_BRACKETS.fullmatch(text)) or (unlabelled and not re.search(r"\d", text))
        )

    return {int(first.rows[0]): texts[0]} if all(map(is_unit, texts)) else {}
