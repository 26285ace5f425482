"""Reports on simulated data, against pandas processes that only read and group the same files."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
from scipy.integrate import quad
from scipy.stats import binom

import xladdin
from measure import XLADDIN, Row, best_time, process_cost

MILLION, GROUPS = 1_000_000, 1_000
MODEL = "[model]\naction_cost = 3\np_null = 0.5\ndecay = 4\nloss_linear = 20\n"
BAND = "[ranges]\np_null = [0.2, 0.9]\n"
MEASURED = '[data]\nvalue = "value"\nby = ["group"]\ntarget = 10\n'
COUNTED = '[data]\ncount = "value"\nby = ["group"]\ntarget = 0.1\n'
GROUPING = "import pandas; pandas.{}('{}').groupby('group').value.agg(['count', 'mean', 'std'])"


def simulated(rows: int, counts: bool = False, group_count: int = GROUPS) -> Iterator[tuple[str, float]]:
    random = np.random.default_rng(5)
    faults = random.laplace(0, 0.2, group_count) * (random.random(group_count) < 0.4)
    groups = random.integers(group_count, size=rows)
    if counts:
        values = (random.random(rows) < 0.1 + faults[groups] / 4).astype(int)
    else:
        values = random.normal(10 + faults[groups], 2).round(3)
    return ((f"line {group}", value.item()) for group, value in zip(groups, values, strict=True))


def write_csv(path: Path, rows: int, counts: bool = False, group_count: int = GROUPS) -> None:
    with path.open("w") as file:
        file.write("group,value\n")
        for _ in range(max(rows // MILLION, 1)):
            lines = simulated(min(rows, MILLION), counts, group_count)
            file.writelines(f"{group},{value}\n" for group, value in lines)


def commands(folder: Path) -> Iterator[Row]:
    def compared(
        work: str,
        data: str,
        scenario: str,
        output: str = "report.xlsx",
        runs: int = 3,
        goal: float | None = 1 / 3,
        writes: bool = False,
    ) -> Row:
        (folder / "scenario.toml").write_text(scenario)
        command = [XLADDIN, "report", data, "--scenario", "scenario.toml", "-o", output]
        seconds, peak = process_cost(command, folder, runs)
        reader = "read_csv" if data.endswith(".csv") else "read_excel"
        writer = (
            f".{'to_csv' if output.endswith('.csv') else 'to_excel'}('pandas-{output}')" if writes else ""
        )
        script = GROUPING.format(reader, data) + writer
        baseline, _ = process_cost([sys.executable, "-Wignore", "-c", script], folder, runs)
        peer = f"pandas {reader} and groupby{', and writing' * writes}"
        return Row(f"report: {work}", seconds, peer, baseline, goal, peak)

    def history(rows: str) -> Row:
        (folder / "scenario.toml").write_text(MODEL + MEASURED)
        seconds, peak = process_cost(
            [XLADDIN, "history", "values.csv", "--scenario", "scenario.toml"], folder, 1
        )
        baseline, _ = process_cost(
            [sys.executable, "-c", GROUPING.format("read_csv", "values.csv")], folder, 1
        )
        return Row(f"history: {rows} rows", seconds, "pandas read_csv and groupby", baseline, None, peak)

    write_csv(folder / "values.csv", 120, group_count=12)
    yield compared("120 rows, Student", "values.csv", MODEL + MEASURED)
    write_csv(folder / "values.csv", MILLION, group_count=100_000)
    for output in "report.csv", "report.xlsx":
        yield compared(
            f"100,000 groups, to {output}", "values.csv", MODEL + MEASURED, output, 2, 1 / 4, writes=True
        )
    write_csv(folder / "values.csv", MILLION)
    yield compared("1M rows, known sd, to CSV", "values.csv", f"{MODEL}{MEASURED}sd = 2", "report.csv")
    yield compared("1M rows, Student", "values.csv", MODEL + MEASURED)
    yield compared("1M rows, Student, a range", "values.csv", MODEL + BAND + MEASURED)
    yield compared("1M rows, Student, two ranges", "values.csv", f"{MODEL}{BAND}decay = [1, 9]\n{MEASURED}")
    yield history("1M")
    with (folder / "values.csv").open("a") as file:
        file.write(f"Total,{sum(value for _, value in simulated(MILLION)):.3f}\n")
    yield compared("1M rows and a total, Student", "values.csv", MODEL + MEASURED)
    write_csv(folder / "counts.csv", MILLION, counts=True)
    yield compared("1M rows, binomial, a range", "counts.csv", MODEL.replace("20", "200") + BAND + COUNTED)
    write_csv(folder / "values.csv", 10 * MILLION)
    yield compared("10M rows, Student", "values.csv", MODEL + MEASURED, runs=2, goal=None)
    yield history("10M")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in ("group", "value"), *simulated(100_000):
        sheet.append(row)
    book.save(folder / "values.xlsx")
    yield compared("100,000 rows of xlsx", "values.xlsx", MODEL + MEASURED, runs=1)


def loss_by_quad(count: int, size: int = 50, target: float = 0.11) -> float:
    """The expected loss of the function's example, as a scipy user would write it."""

    def side(low: float, high: float, loss: float, power: int) -> float:
        def curve(rate: float) -> float:
            prior = 10 * np.exp(-10 * abs(rate - target)) / -np.expm1(-10 * (high - low))
            return 0.1 * prior * binom.pmf(count, size, rate) * (loss * (rate - target)) ** power

        return quad(curve, low, high)[0]

    total = 0.8 * binom.pmf(count, size, target) + side(0, target, 1, 0) + side(target, 1, 1, 0)
    return side(target, 1, 10_000, 1) / total


def run() -> Iterator[Row]:
    inputs = {"size": 50, "target": 0.11, "p_null": 0.8, "decay": 10, "loss_linear": 10_000}
    baseline, counts = best_time(lambda: loss_by_quad(10)), np.arange(10_000) % 51
    one = best_time(lambda: xladdin.count_expected_loss(count=10, **inputs))
    yield Row("count_expected_loss, one count", one, "scipy quad", baseline, 2)
    many = best_time(lambda: xladdin.count_expected_loss(count=counts, **inputs))
    yield Row("count_expected_loss, 10,000 counts", many, "scipy quad, one count × 10,000", baseline * 1e4, 2)
    with TemporaryDirectory() as folder:
        yield from commands(Path(folder))
