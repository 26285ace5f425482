"""The theme's roles as openpyxl styles and conditional formats."""

from bisect import bisect_left
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import Cell as NativeCell
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

from xladdin_generator.xlsx import theme
from xladdin_generator.xlsx.book import Cell

_AUTO_LIMITS = [limit for limit, _ in theme.AUTO_FORMATS]
# Clear of the ids that openpyxl gives to cells' own formats.
_FIRST_AUTO_FORMAT, _FIRST_DECIMALS_FORMAT = 300, 320
_MOST_LIVE_DECIMALS = 8


class Styles:
    """Gives each (role, number format) its id in a workbook."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._ids: dict[tuple[str, str], int] = {}

    def id(self, cell: Cell) -> int:
        number_format = cell.number_format
        if number_format == theme.AUTO:
            size = abs(cell.value) if isinstance(cell.value, float) else 1.0
            number_format = theme.AUTO_FORMATS[bisect_left(_AUTO_LIMITS, size)][1]
        key = cell.style, number_format
        if key not in self._ids:
            name = f"xladdin {cell.style}"
            if name not in self._workbook.named_styles:
                self._workbook.add_named_style(_named_style(name, theme.STYLES[cell.style]))
            sample = NativeCell(self._workbook.worksheets[0], row=1, column=1)
            sample.style, sample.number_format = name, number_format
            self._ids[key] = sample.style_id
        return self._ids[key]


def _named_style(name: str, style: theme.Style) -> NamedStyle:
    edge = Side("thin", color=theme.RULE)
    under = Border(bottom=Side("thin", color=style.underline)) if style.underline else Border()
    align: Any = style.align
    return NamedStyle(
        name,
        font=Font(theme.FONT, style.size, b=style.bold, i=style.italic, color=style.colour),
        fill=PatternFill("solid", fgColor=style.fill) if style.fill else PatternFill(),
        border=Border(edge, edge, edge, edge) if style.boxed else under,
        alignment=Alignment(align, "center", wrap_text=style.wrap, indent=1 if align == "left" else 0),
    )


def auto_format_rules() -> list[Rule]:
    """Rules that keep `theme.AUTO` cells readable when an edit changes their size."""
    return [
        Rule(
            "cellIs",
            operator="between",
            formula=[f"{-min(limit, 1e307):G}", f"{min(limit, 1e307):G}"],
            stopIfTrue=True,
            dxf=DifferentialStyle(numFmt=NumberFormat(identity, code)),
        )
        for identity, (limit, code) in enumerate(theme.AUTO_FORMATS, _FIRST_AUTO_FORMAT)
    ]


def decimals_rules(name: str) -> list[Rule]:
    """Rules that show as many decimals as a defined name holds."""
    return [
        Rule(
            "expression",
            formula=[f"{name}={decimals}"],
            dxf=DifferentialStyle(
                numFmt=NumberFormat(_FIRST_DECIMALS_FORMAT + decimals, f"{0:.{decimals}f}")
            ),
        )
        for decimals in range(_MOST_LIVE_DECIMALS + 1)
    ]


def highlight_rule(condition: str, role: str) -> Rule:
    style = theme.STYLES[role]
    fill = PatternFill("solid", bgColor=style.fill) if style.fill else None
    look = DifferentialStyle(font=Font(b=style.bold, i=style.italic, color=style.colour), fill=fill)
    return Rule("expression", formula=[condition], dxf=look)
