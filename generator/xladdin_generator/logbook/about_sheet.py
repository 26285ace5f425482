"""The sheet About: how to keep the log, its rule, and what a later release needs to read it."""

from xladdin_generator.logbook.contents import LOG_FORMAT, Setup
from xladdin_generator.workbook.about import SOURCES, fill_about
from xladdin_generator.xlsx.book import Book

_USE = (
    ("Answers", "Fill in the yellow boxes once. All lines share them, so keep one log for each product."),
    (
        "Log",
        "Give each check a row: its time, its line and its figures. A row with a time and a line but no "
        "figures is a missed check. Keep each line's rows in order of time.",
    ),
    (
        "Acted?",
        "Yes means that the fault was removed after that check, and no that nothing was done. If you leave "
        "it blank after “act”, the log takes both as equally likely.",
    ),
    (
        "When it is full",
        "Keep a copy of the file, clear the oldest rows' yellow cells, and move the rest up.",
    ),
)
_VERDICTS = (
    ("act", "Acting now costs less than leaving the line as it is."),
    ("think", "Look before you decide. The column Why gives the reason."),
    ("ignore", "Leaving the line as it is costs less than acting."),
    ("fix", "A row cannot be read, or times are out of order. The sheet Now says what to correct."),
    ("unsure", "The formulas cannot tell. The command xladdin report reads this file and can."),
)
_METHOD = (
    (
        "The rule",
        "A fault stays until someone fixes it, so belief carries over from check to check. Acting pays when "
        "what the fault will cost before it ends or comes to light exceeds the cost of acting. This rule "
        "was found by reasoning and simulation. It is not a proved optimum.",
    ),
    ("Expected loss", "What leaving the line alone is expected to cost until the next check."),
    ("Accuracy", "A figure is within 1% of the exact one, unless it reads “about” or “out of range”."),
)


def add_about(book: Book, setup: Setup) -> None:
    sections = {"Use": _USE, "Verdicts": _VERDICTS, "Method": _METHOD, "Source": SOURCES[:1]}
    fill_about(book.add("About", (20, 120), one_page=True), "About this log", sections)
    fixed = book.add("Format", hidden=True)
    facts = {
        "log_format": LOG_FORMAT,
        "log_measure": setup.measure.value,
        "log_shortfall": int(setup.shortfall),
        "word_right": setup.words.right,
        "word_left": setup.words.left,
        "word_note": setup.words.note,
    }
    for row, (name, value) in enumerate(facts.items(), 1):
        fixed.put(row, 1, name)
        fixed.put(row, 2, value, name=name)
