"""Native scatter charts, with the settings that Excel needs and openpyxl leaves out."""

import re
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

import numpy as np
from openpyxl.chart import ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.data_source import NumFmt
from openpyxl.chart.label import DataLabel, DataLabelList
from openpyxl.chart.legend import Legend, LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import (
    CharacterProperties,
    Font,
    Paragraph,
    ParagraphProperties,
    RegularTextRun,
    RichTextProperties,
)
from openpyxl.xml.functions import Element, tostring

from xladdin_generator.xlsx import theme
from xladdin_generator.xlsx.book import Chart
from xladdin_generator.xlsx.cell_xml import writable, xml_text
from xladdin_generator.xlsx.formula import Formula, as_text, number

_EMU_PER_POINT = 12_700
# A series' name follows its order, and its numbers come just before its smoothing.
_PLACE_OF_DATA = re.compile("(<order [^>]*>)(.*?)(?=<smooth )")
_NO_LABELS: dict[str, Any] = dict.fromkeys(
    ("showLegendKey", "showVal", "showCatName", "showSerName", "showPercent", "showBubbleSize"), False
)


class ChartPlace(ScatterChart):
    """Gives a chart its place in the file. Its XML is put in afterwards."""

    def _write(self) -> Element:
        return Element("chart")


class _SeriesLook(NamedTuple):
    """A `Series` without its name and numbers."""

    line: str
    label: str
    listed: bool
    points: bool
    length: int


def chart_xml(chart: Chart) -> bytes:
    """openpyxl is slow, so it writes each look only once, and the names and numbers are added as text."""
    _check_log_axes(chart)
    looks = tuple(
        _SeriesLook(own.line, own.label, own.listed, own.points, np.size(own.y.value)) for own in chart.series
    )
    remaining = iter(chart.series)

    def with_data(found: re.Match[str]) -> str:
        (order, look), series = found.groups(), next(remaining)
        numbers = f"<xVal>{_numbers(series.x)}</xVal><yVal>{_numbers(series.y)}</yVal>"
        return f"{order}<tx>{_name(series.name)}</tx>{look}{numbers}"

    return _PLACE_OF_DATA.sub(with_data, _without_data(chart._replace(series=()), looks)).encode()


def _check_log_axes(chart: Chart) -> None:
    """Excel raises an alert at each redraw if such an axis meets 0. Only the stored values can be checked."""
    for series in chart.series:
        for cells, logarithmic in (series.x, chart.log_x), (series.y, chart.log_y):
            if logarithmic and np.any(number(cells.value) <= 0):
                raise ValueError(f"{cells.text} puts 0 or less on a log axis. Give NA() there.")


def _name(name: Formula | str) -> str:
    if isinstance(name, str):
        return f"<v>{xml_text(name)}</v>"
    stored = f'<ptCount val="1"/><pt idx="0"><v>{xml_text(as_text(name.value))}</v></pt>'
    return f"<strRef><f>{escape(name.text, quote=False)}</f><strCache>{stored}</strCache></strRef>"


def _numbers(cells: Formula) -> str:
    """A reference, with the numbers that a preview draws without reading the cells."""
    listed = np.ravel(cells.value).tolist()
    points = (
        f'<pt idx="{index}"><v>{value if abs(value) > 1e-300 else 0:.7G}</v></pt>'
        for index, value in enumerate(listed)
        if isinstance(value, float) and abs(value) < np.inf
    )
    stored = f'<ptCount val="{len(listed)}"/>{"".join(points)}'
    return f"<numRef><f>{escape(cells.text, quote=False)}</f><numCache>{stored}</numCache></numRef>"


@lru_cache(maxsize=16)
def _without_data(chart: Chart, looks: tuple[_SeriesLook, ...]) -> str:
    native: Any = ScatterChart(scatterStyle="lineMarker", varyColors=False)
    native.roundedCorners = False
    native.title = _title(chart.title, 11, theme.INK, bold=True)
    native.graphical_properties = GraphicalProperties(
        solidFill=theme.WHITE, ln=_line(theme.LineStyle(theme.RULE, 0.75))
    )
    native.series = [_series(look, index) for index, look in enumerate(looks)]
    unlisted = [LegendEntry(index, delete=True) for index, look in enumerate(looks) if not look.listed]
    legend = Legend("b", unlisted, overlay=False, txPr=_text(9, theme.INK))
    native.legend = legend if len(looks) - len(unlisted) > 1 else None
    for axis, title, number_format, logarithmic, place in (
        (native.x_axis, chart.x_title, chart.x_format, chart.log_x, "b"),
        (native.y_axis, chart.y_title, chart.y_format, chart.log_y, "l"),
    ):
        axis.delete, axis.axPos, axis.tickLblPos, axis.crosses = False, place, "low", "min"
        axis.title = _title(title, 9, theme.MUTED, upright=place == "l")
        axis.numFmt = NumFmt(number_format, sourceLinked=False)
        axis.txPr = _text(9, theme.MUTED)
        axis.spPr = GraphicalProperties(ln=_line(theme.LineStyle(theme.RULE, 0.75)))
        axis.scaling.logBase = 10 if logarithmic else None
    native.y_axis.scaling.max = chart.y_max
    native.x_axis.majorGridlines = None
    native.y_axis.majorGridlines = ChartLines(GraphicalProperties(ln=_line(theme.LineStyle(theme.GRID, 0.5))))
    xml: Any = tostring(native._write())
    return str(xml, "utf-8")


def _series(series: _SeriesLook, index: int) -> XYSeries:
    line = theme.LINES[series.line]
    native = XYSeries(
        idx=index,
        order=index,
        smooth=False,
        spPr=GraphicalProperties(ln=LineProperties(noFill=True) if series.points else _line(line)),
        marker=Marker("none"),
    )
    if series.points:
        dot = GraphicalProperties(solidFill=line.colour, ln=_line(theme.LineStyle(line.colour, 0.5)))
        native.marker = Marker("circle" if line.dash == "solid" else "diamond", size=7, spPr=dot)
    if series.label:
        shown = _NO_LABELS | {"showSerName": True, "dLblPos": series.label, "txPr": _text(9, line.colour)}
        native.dLbls = DataLabelList([DataLabel(series.length - 1, **shown)], **_NO_LABELS)
    return native


def _line(line: theme.LineStyle) -> LineProperties:
    dash: Any = line.dash
    return LineProperties(solidFill=line.colour, w=round(line.width * _EMU_PER_POINT), prstDash=dash)


def _text(size: float, colour: str, bold: bool = False) -> RichText:
    font = CharacterProperties(
        sz=round(size * 100), b=bold, solidFill=colour, latin=Font(typeface=theme.FONT)
    )
    return RichText(p=[Paragraph(pPr=ParagraphProperties(defRPr=font), r=[])])


def _title(content: str, size: float, colour: str, bold: bool = False, upright: bool = False) -> Title:
    look = _text(size, colour, bold)
    if upright:
        look.bodyPr = RichTextProperties(rot=-5_400_000, vert="horz")
    look.p[0].r = [RegularTextRun(t=writable(content))]
    return Title(Text(rich=look), overlay=False)
