"""Paint exercises and their key, as a lecturer would script them: python peer_exercises.py COUNT FOLDER

It fills one workbook again and again, and writes no calculator.
"""

import random
import sys
from math import inf
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill

from peer import Script

QUESTIONS = ("S", "Standard error", "p", "BF10", "P(H0)", "Expected loss", "Break-even", "α", "Verdict")
CHOICES = {
    "se": (0.075, 0.1, 0.125),
    "action_cost": (2, 2.5, 3, 4, 5),
    "p_null": (0.4, 0.5, 0.6),
    "null_width": (0.025, 0.03, 0.04, 0.05, 0.06),
    "decay": (2.5, 3, 4, 5, 6),
    "decay_left": (2, 2.5, 3, 4, 5),
    "loss_linear": (12, 15, 20, 25, 30),
    "loss_quadratic": (20, 25, 30, 40, 50),
    "loss_left_linear": (15, 20, 25, 30, 40),
}
DOUBT, CANS = (0.2, 0.9), 9


def draw(verdict: str) -> tuple[Script, list[float], list[float | str]]:
    """Inputs, data and answers, with the estimate well inside the verdict's stretch."""
    while True:
        model = Script(**{name: random.choice(values) for name, values in CHOICES.items()})
        breakeven = model.breakeven_s()
        alpha = model.tail(breakeven / model.se)
        if not 0.001 <= alpha <= 0.3:
            continue
        think, act = model.breakeven_band({"p_null": DOUBT})
        if not 0 < think < act < inf:
            continue
        low, high = {"ignore": (0, think), "think": (think, act), "act": (act, act + model.se)}[verdict]
        data = [random.gauss(0, model.se * CANS**0.5) for _ in range(CANS)]
        shift = low + (high - low) * random.uniform(0.25, 0.75) - sum(data) / CANS
        data = [round(value + shift, 2) for value in data]
        s = sum(data) / CANS
        factor = model.bayes_factor(s)
        null = model.p_null / (model.p_null + (1 - model.p_null) * factor)
        numbers = (
            s,
            model.se,
            model.tail(s / model.se),
            factor,
            null,
            model.expected_loss(s),
            breakeven,
            alpha,
        )
        return model, data, [*numbers, verdict]


def main(count: int, folder: Path) -> None:
    random.seed(1)
    folder.mkdir(exist_ok=True)
    book, key = Workbook(), Workbook(write_only=True)
    sheet, answers = book.active, key.create_sheet("Answers")
    sheet.append(["Paint cans: should you stop and recalibrate?"])
    sheet.append(["Code", None, f"p_null is from {DOUBT[0]} to {DOUBT[1]}."])
    sheet.append(["Question", "Your answer", "Input", "Value", "Data"])
    for cell in (*sheet[1], *sheet[3]):
        cell.font = Font(bold=True)
    for row, (question, name) in enumerate(zip(QUESTIONS, CHOICES, strict=True), 4):
        sheet.append([question, None, "sd" if name == "se" else name])
        sheet.cell(row, 2).fill = PatternFill("solid", fgColor="FFF9E0")
    for column in "ABC":
        sheet.column_dimensions[column].width = 20
    answers.append(["Code", *QUESTIONS])
    for number in range(count):
        model, data, exact = draw(("act", "think", "ignore")[number % 3])
        sheet["B2"] = code = f"Student-{number + 1:04d}"
        for row, (name, value) in enumerate(zip(CHOICES, data, strict=True), 4):
            sheet.cell(row, 4, getattr(model, name) * (CANS**0.5 if name == "se" else 1))
            sheet.cell(row, 5, value)
        book.save(folder / f"{code}.xlsx")
        answers.append([code, *exact])
    key.save(f"{folder}-key.xlsx")


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
