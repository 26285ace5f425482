"""How each role looks. Text colours have at least 4.5:1 contrast with their background."""

from math import inf
from typing import NamedTuple

FONT = "Calibri"
INK, MUTED, WHITE = "1F2933", "52606D", "FFFFFF"
ACCENT, ACCENT_TINT = "0B5394", "E6EFF8"
RULE, GRID = "CBD2D9", "E9ECEF"
INPUT_FILL, BUILT_FILL = "FFF9E0", "F0F2F4"
WARNING, WARNING_TINT = "A3320B", "FDECE4"
GAIN, GAIN_TINT = "1B6B3A", "E4F4E9"


class Style(NamedTuple):
    size: float = 10
    bold: bool = False
    italic: bool = False
    colour: str = INK
    fill: str | None = None
    align: str = "left"
    wrap: bool = False
    underline: str | None = None
    """The colour of a line under the cell."""
    boxed: bool = False


STYLES = {
    "title": Style(size=16, bold=True, colour=ACCENT),
    "verdict": Style(size=14, bold=True, colour=WHITE, fill=ACCENT),
    "reason": Style(size=11, fill=ACCENT_TINT),
    "heading": Style(size=12, bold=True, colour=ACCENT),
    "header": Style(bold=True, fill=ACCENT_TINT, underline=ACCENT, wrap=True),
    "header number": Style(bold=True, fill=ACCENT_TINT, underline=ACCENT, wrap=True, align="right"),
    "group": Style(bold=True, colour=ACCENT, underline=RULE),
    "label": Style(underline=GRID),
    "label wrapped": Style(underline=GRID, wrap=True),
    "aside": Style(colour=MUTED, underline=GRID),
    "aside number": Style(colour=MUTED, italic=True, underline=GRID, align="right"),
    "text": Style(),
    "number": Style(align="right"),
    "text wrapped": Style(wrap=True),
    "code": Style(colour=MUTED, underline=GRID, wrap=True),
    "note": Style(colour=MUTED, italic=True),
    "warning": Style(bold=True, colour=WARNING, fill=WARNING_TINT),
    "entry": Style(colour=ACCENT, fill=INPUT_FILL, align="right", boxed=True),
    "entry words": Style(colour=ACCENT, fill=INPUT_FILL, underline=RULE),
    "flag": Style(bold=True, colour=ACCENT, underline=GRID),
    "act": Style(bold=True, colour=WARNING, fill=WARNING_TINT, underline=GRID),
    "gain": Style(bold=True, colour=GAIN, fill=GAIN_TINT, underline=GRID),
    "think": Style(bold=True, colour=ACCENT, fill=ACCENT_TINT, underline=GRID),
    "ignore": Style(colour=MUTED, underline=GRID),
    "result": Style(align="right", underline=GRID),
    "header text": Style(bold=True, fill=ACCENT_TINT, underline=ACCENT),
    "built": Style(align="right", fill=BUILT_FILL, underline=GRID),
    # Not meant to be read: it hides a result until the reader has made a guess.
    "covered": Style(colour=BUILT_FILL, fill=BUILT_FILL),
    "key result": Style(bold=True, align="right", underline=GRID),
}


class LineStyle(NamedTuple):
    colour: str
    width: float
    dash: str = "solid"


# Lines differ in dash or weight as well as in colour.
LINES = {
    "main": LineStyle(ACCENT, 2.5),
    "second": LineStyle(INK, 1.25, "dash"),
    "context": LineStyle("7B8794", 1.25),
    "threshold": LineStyle(WARNING, 1.5, "sysDash"),
    "marker": LineStyle(MUTED, 1, "sysDot"),
    "observed": LineStyle(WARNING, 1),
    "bar": LineStyle(ACCENT, 14),
    "act": LineStyle(WARNING, 1),
    "interval": LineStyle(MUTED, 1),
    "gain": LineStyle(GAIN, 1),
    "think": LineStyle(ACCENT, 1),
    "ignore": LineStyle("9AA5B1", 1),
}

PROBABILITY = "[=0]0%;[<0.0001]0.0E+00;0.00%"
AUTO = "auto"
"""Not an Excel format: about three digits at any size, kept so by conditional formats."""
# (up to this size, this format)
AUTO_FORMATS = (
    (0.0, "0"),
    (1e-4, "0.00E+00"),
    (1e-2, "0.000000"),
    (1e-1, "0.0000"),
    (1.0, "0.000"),
    (1e2, "0.00"),
    (1e3, "0.0"),
    (1e9, "#,##0"),
    (inf, "0.00E+00"),
)
