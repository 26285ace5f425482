"""The sheet that a manager reads: the counts, the chart and the ranked groups."""

from math import floor, inf, log10
from textwrap import wrap
from typing import Any

import numpy as np

from xladdin_generator.documents.content import ListedColumn, Listing, Plot
from xladdin_generator.reports.finished_report import Report
from xladdin_generator.reports.front_page import front_page
from xladdin_generator.reports.front_plot import INTERVAL
from xladdin_generator.text import phrases
from xladdin_generator.xlsx.book import Area, Book, Chart, Series, Sheet, text_height
from xladdin_generator.xlsx.theme import AUTO, PROBABILITY

MOST_LISTED = 1_000
# Of the rank, the group's name and its verdict.
_NAME_WIDTHS = (9, 24, 11)
_NARROWEST, _SENTENCES_WIDTH, _CHART_ROWS = 12, 64, 14


def number_format(name: str, values: Any) -> str:
    """One format for a column, so that its digits line up."""
    if name in ("p", "alpha"):
        return PROBABILITY
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not sizes.size or sizes.max() >= 1e9 or sizes.max() < 1e-6:
        return AUTO
    if np.all(sizes == np.round(sizes)):
        return "#,##0"
    digits = 6 if name.startswith(("mean", "target")) else 3
    decimals = min(max(digits - 1 - floor(log10(np.sort(sizes)[(sizes.size - 1) // 2])), 0), 8)
    return f"#,##0.{'0' * decimals}".rstrip(".") if sizes.max() < 10 ** (8 - decimals) else AUTO


def add_overview(book: Book, report: Report) -> None:
    front = front_page(report, MOST_LISTED)
    assert front.listing is not None
    sheet = book.add("Report", listing_widths(front.listing))
    last = len(sheet.widths)
    sheet.put(1, 1, report.scenario.words.title, "title")
    sheet.band(2, 1, last, front.headline, "verdict")
    lines = [line for own in front.paragraphs for line in wrap(own, int(sum(sheet.widths)))]
    for row, line in enumerate(lines, 3):
        sheet.band(row, 1, last, line, "reason")
    top = len(lines) + 4
    list_row = top + max(_CHART_ROWS, len(front.plot.y_names) + 10 if front.plot else 0) + 1
    sheet.heights |= {1: 27, 2: 30, top - 1: 8, list_row - 1: 8}
    _counts(sheet, top, report)
    if front.plot:
        area = Area(top, len(_NAME_WIDTHS) + 2, list_row - 2, last)
        sheet.charts.append((area, _chart(book, front.plot)))
    add_listing(sheet, list_row, front.listing)


def listing_widths(listing: Listing) -> list[float]:
    figures = [max(_NARROWEST, max(map(len, column.texts)) + 2) for column in listing.columns[1:]]
    return [*_NAME_WIDTHS, *figures, 2, _SENTENCES_WIDTH]


def _counts(sheet: Sheet, row: int, report: Report) -> None:
    verdicts = {verdict.capitalize(): count for verdict, count in report.counts.items()}
    rows = {"Read": report.rows_read, "Used": report.rows_used, "Left out": report.rows_left_out}
    for heading, unit, figures in ("Verdict", "Groups", verdicts), ("Data", "Rows", rows):
        sheet.band(row, 1, 2, heading, "header")
        sheet.put(row, 3, unit, "header number")
        for label, count in figures.items():
            sheet.band(row := row + 1, 1, 2, label, "label")
            sheet.put(row, 3, count, "key result", "#,##0")
        row += 2
    if report.omissions or report.reading_remarks:
        sheet.put(row - 1, 1, "The sheet Left out gives the reasons.", "note")
    for offset, line in enumerate([f"From {report.source}.", *wrap(report.scenario.words.note, 48)[:2]]):
        sheet.put(row + offset, 1, line, "note")


def add_listing(sheet: Sheet, top: int, listing: Listing) -> None:
    names, *figures = listing.columns
    assert listing.verdicts is not None
    first, last = len(_NAME_WIDTHS) + 1, len(sheet.widths)
    sheet.row(top, 1, ("Rank", names.heading, listing.verdicts.heading), "header")
    for place, column in enumerate(figures, first):
        sheet.put(top, place, column.heading, "header" if column.decimals is None else "header number")
    sheet.row(top, last - 1, (None, "Decision"), "header")
    sheet.repeated_row, sheet.heights[top] = top, 44
    for rank, name in enumerate(names.values):
        row = top + 1 + rank
        sentences = " ".join(filter(None, (column.values[rank] for column in listing.sentences)))
        sheet.put(row, 1, rank + 1, "aside")
        sheet.put(row, 2, name, "label wrapped")
        sheet.put(row, 3, listing.verdicts.values[rank], listing.looks[rank] or "aside")
        for place, column in enumerate(figures, first):
            sheet.put(row, place, cell_value(column.values[rank], ""), *_style_and_format(column))
        sheet.row(row, last - 1, (None, sentences or None), "label wrapped")
        sheet.heights[row] = max(text_height(name, _NAME_WIDTHS[1]), text_height(sentences, _SENTENCES_WIDTH))


def _style_and_format(column: ListedColumn) -> tuple[str, str]:
    if column.decimals is None:
        return "label", "General"
    return "result", f"#,##0.{'0' * column.decimals}".rstrip(".") + ("%" if column.percent else "")


def cell_value(value: Any, side: str) -> Any:
    """A figure as a cell holds it. Only a break-even on `side` can be infinite."""
    if value != value or value == "":
        return None
    if value in (inf, -inf):
        return phrases.no_breakeven(value if side.endswith("right") else -value)
    return value


def _chart(book: Book, plot: Plot) -> Chart:
    """Its points have a sheet of their own, so that sorting the table leaves the chart alone.

    A scatter chart has no names on its axis, so each name labels an unseen point, right of all others.
    """
    sheet, series = book.add("Chart data", hidden=True), list[Series]()

    def add(name: str, x: Any, y: Any, **options: Any) -> None:
        column = 2 * len(series) + 1
        sheet.row(1, column, (name, "Place"), "header")
        across = sheet.put(2, column, np.reshape(x, (-1, 1)))
        up = sheet.put(2, column + 1, len(plot.y_names) - 0.5 - np.reshape(y, (-1, 1)))
        series.append(Series(name, across, up, **options))

    for trace in plot.traces:
        if trace.points or np.isfinite(trace.y).all():
            name, listed = trace.name or "0", bool(trace.name)
            add(name, trace.x, trace.y, line=trace.look, points=trace.points, listed=listed)
            continue
        for place, ends in enumerate(np.reshape(trace.x, (-1, 3))[:, :2]):
            if np.isfinite(ends).all():
                add(INTERVAL, ends, [place, place], line=trace.look, listed=False)
    drawn = np.ma.masked_invalid(np.concatenate([trace.x for trace in plot.traces]))
    right, width = drawn.max(), np.ptp(drawn.compressed())
    for place, name in enumerate(plot.y_names):
        add(
            name[:40].replace(" ", "\xa0"),
            [right + 0.01 * width],
            [place],
            line="interval",
            label="r",
            listed=False,
        )
    add("Room for the names", [right + 0.3 * width], [0], line="interval", listed=False)
    return Chart(plot.title, f"{plot.x_title}, with its {INTERVAL}", " ", series, y_format=";;;")
