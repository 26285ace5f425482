"""What a manager reads of a report, in a workbook, a web page or a terminal."""

import numpy as np

from xladdin_generator.documents.content import Section
from xladdin_generator.reports.finished_report import Report
from xladdin_generator.reports.front_listing import FirstRows, listing
from xladdin_generator.reports.front_plot import plot
from xladdin_generator.text.phrases import named

MOST_CHARTED = 15


def front_page(report: Report, most_rows: int) -> Section:
    shown = FirstRows(report, min(len(report), most_rows))
    charted = FirstRows(report, min(len(report) - report.counts["no verdict"], MOST_CHARTED))
    paragraphs = [_habit(report), *report.advice]
    if shown.count < len(report):
        paragraphs.append(f"The list shows the first {shown.count:,} of {len(report):,}.")
    return Section(
        headline=_headline(report),
        look=shown.looks[0],
        paragraphs=paragraphs,
        plot=plot(charted) if charted.count else None,
        listing=listing(shown),
    )


def _headline(report: Report) -> str:
    counts, action = report.counts, report.scenario.words.action
    if len(report) == 1 and not counts["no verdict"]:
        return report.table["decision"][0]
    among = f"of {_counted(len(report), report)}"
    if counts["act"]:
        first = ", ".join(named(name, report.table[name][0] or "(empty)") for name in report.labels)[:80]
        return f"Act on {counts['act']:,} {among}: {action}. Start with {first}."
    if counts["think"]:
        return f"No {_noun(report)} clearly calls for action. Think about {counts['think']:,} {among}."
    if counts["no verdict"]:
        rest = " The rest need no action." if counts["ignore"] else ""
        return f"There is no verdict for {counts['no verdict']:,} {among}: see the notes.{rest}"
    return f"No {_noun(report)} calls for action."


def _habit(report: Report) -> str:
    differing = int(np.sum(report.table["five_percent_differs"] == "yes"))
    if not differing:
        return "The habit of acting at p < 0.05 would change no verdict."
    return f"The habit of acting at p < 0.05 would decide otherwise for {_counted(differing, report)}."


def _noun(report: Report) -> str:
    return "variant" if report.scenario.data.has_control else "group"


def _counted(count: int, report: Report) -> str:
    return f"{count:,} {_noun(report)}{'s' if count > 1 else ''}"
