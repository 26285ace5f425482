"""A row's readings as a check: their mean, the line's usual spread, and the warnings on both."""

from collections.abc import Sequence
from typing import NamedTuple

from xladdin.inference.usual_spread import CLEAR_Z, FAR_ABOVE, PAIR_DF
from xladdin_generator.formulas.wild_readings import without_wild
from xladdin_generator.formulas.workings import Block
from xladdin_generator.logbook.contents import MOST_READINGS
from xladdin_generator.logbook.filtering.check_evidence import CheckEvidence, Mean
from xladdin_generator.logbook.line_columns import LineColumns
from xladdin_generator.logbook.ordering import Columns, Order, Row
from xladdin_generator.xlsx.formula import Formula, Term, term
from xladdin_generator.xlsx.functions import (
    ABS,
    AND,
    IF,
    IFERROR,
    ISNUMBER,
    MAX,
    NOT,
    SQRT,
    first_of,
    is_blank,
)
from xladdin_generator.xlsx.lookups import (
    AVERAGE,
    CHIINV,
    COUNT,
    COUNTA,
    DEVSQ,
    HIGHEST,
    ITEM,
    LOWEST,
    MEDIAN,
    row_of,
    visibly_filled,
)


class RowFigures(NamedTuple):
    """What a row's figures give. `problem` and `warning` are empty if there is nothing to say."""

    problem: Formula
    """What is wrong with the row."""
    obstacle: Term
    """Why a sound row is not `seen`, if it is not."""
    warning: Term
    """Why the verdict is at least think."""
    seen: Formula
    """Whether the row is evidence."""
    level: Formula
    """The mean or the rate, or empty text."""
    observation: CheckEvidence
    inconclusive: Term = False
    """Whether the figures are too doubtful for any verdict but think."""


class _Sample(NamedTuple):
    readings: Formula
    problem: Formula
    n: Formula
    """0 if the row has a problem."""
    mean: Formula
    squares: Formula


class _Piece(NamedTuple):
    """Evidence on the spread."""

    df: Formula
    squares: Formula


class _Spread(NamedTuple):
    sd: Formula
    """0 if it cannot be estimated."""
    df: Formula


def readings_found(
    block: Block, columns: Columns, order: Order, target: Formula, known_sd: Formula, sign: int
) -> list[RowFigures]:
    samples = [_sample(row, columns) for row in order.rows]
    findings = []
    for row, sample, spread in zip(order.rows, samples, _spreads(order, samples, known_sd), strict=True):
        let = row.record.let
        seen = let("seen", AND(sample.n > 0, spread.sd > 0))
        tame = without_wild(block, let, sample.readings, sample.n, spread.sd, MOST_READINGS)
        squares = let("tame squares", IF(tame.n < sample.n, tame.squares, sample.squares))
        far_above = squares > spread.sd**2 * CHIINV(FAR_ABOVE, tame.n - 1)
        scattered = let("scattered", IF(tame.n > 1, far_above, False))
        # The usual spread would overstate what the mean of a scattered check says.
        sd = IF(scattered, SQRT(squares / (tame.n - 1)), spread.sd)
        more = IF(sample.n - tame.n > 1, " and " & (sample.n - tame.n - 1) & " more", "")
        warning = first_of(
            (NOT(seen), ""),
            (tame.n < sample.n, "Left out as wild: " & tame.farthest & more & ". A typing error?"),
            (scattered, "The readings scatter far more than usual."),
            otherwise="",
        )
        s = let("deviation", IF(seen, tame.mean - target if sign > 0 else target - tame.mean, 0))
        se = let("standard error", IF(seen, sd / SQRT(tame.n), 1))
        findings.append(
            RowFigures(
                sample.problem,
                "No spread yet: give it under Answers.",
                let("warning", warning),
                seen,
                let("level", IF(sample.n > 0, tame.mean, "")),
                Mean(s, se, spread.df),
                AND(seen, scattered, ABS(s) <= CLEAR_Z * se),
            )
        )
    return findings


def _sample(row: Row, columns: Columns) -> _Sample:
    let, readings = row.record.let, row_of(columns.figures, row.number)
    numbers = let("numbers", IF(row.used, COUNT(readings), 0))
    has_text = IF(COUNTA(readings) > numbers, IFERROR(visibly_filled(readings) > numbers, True), False)
    has_text = let("has text", has_text)
    problem = first_of(
        (NOT(row.used), ""),
        (row.problem.differs(""), row.problem),
        (has_text, "A reading is not a number."),
        (ISNUMBER(ITEM(columns.remark, row.number)), "A number under Remark: too many readings?"),
        otherwise="",
    )
    problem = let("any problem", problem)
    n = let("readings", IF(is_blank(problem), numbers, 0))
    # Rounding would give equal readings a spread.
    varies = IF(n > 1, HIGHEST(readings) > LOWEST(readings), False)
    mean, squares = (
        let("mean", IF(n > 0, AVERAGE(readings), 0)),
        let("squares", IF(varies, DEVSQ(readings), 0)),
    )
    return _Sample(readings, problem, n, mean, squares)


def _spreads(order: Order, samples: Sequence[_Sample], known_sd: Formula) -> list[_Spread]:
    """The rule of `xladdin.inference.usual_spread`."""
    unknown = is_blank(known_sd)
    columns = LineColumns(order, unknown)
    # The spread is taken within checks if at least half of them have several readings.
    votes = columns.totals("votes for within", ((sample.n > 1) * 2 - (sample.n > 0) for sample in samples))
    sources = [*zip(votes, samples, _pairs(order.rows, samples), strict=True)]
    dfs = columns.by_check("df", (IF(vote >= 0, MAX(own.n - 1, 0), pair.df) for vote, own, pair in sources))
    sums = columns.by_check(
        "its squares", (IF(vote >= 0, own.squares, pair.squares) for vote, own, pair in sources)
    )
    pieces = [*map(_Piece, dfs, sums)]
    typical = columns.summaries(
        "variance", MEDIAN, (IF(df > 0, squares / CHIINV(0.5, df), -1) for df, squares in pieces)
    )
    usual = columns.by_check("is usual", map(_is_usual, pieces, typical))
    all_df = columns.totals("usual df", (kept * df for kept, df in zip(usual, dfs, strict=True)))
    all_squares = columns.totals("usual squares", (kept * own for kept, own in zip(usual, sums, strict=True)))
    return [
        _Spread(
            row.record.let("usual spread", IF(unknown, SQRT(squares / MAX(df, 1)), known_sd)),
            row.record.let("its df", IF(unknown, MAX(df * IF(vote >= 0, 1, PAIR_DF), 1), 0)),
        )
        for row, vote, df, squares in zip(order.rows, votes, all_df, all_squares, strict=True)
    ]


def _is_usual(piece: _Piece, variance: Formula) -> Formula:
    """1 or 0."""
    return IF(
        AND(piece.df > 0, variance > 0), (piece.squares <= variance * CHIINV(FAR_ABOVE, piece.df)) * 1, 1
    )


def _pairs(rows: Sequence[Row], samples: Sequence[_Sample]) -> list[_Piece]:
    """What each check and the one before it say about the spread."""
    pairs, last_n, last_mean = [], term(0), term(0)
    for row, (_, _, n, mean, _) in zip(rows, samples, strict=True):
        paired = AND(NOT(row.first), last_n > 0, n > 0)
        pairs.append(_Piece(paired * 1, IF(paired, (mean - last_mean) ** 2 / (1 / n + 1 / last_n), 0)))
        last_n = row.record.let("last readings", IF(n > 0, n, IF(row.first, 0, last_n)))
        last_mean = row.record.let("last mean", IF(n > 0, mean, last_mean))
    return pairs
