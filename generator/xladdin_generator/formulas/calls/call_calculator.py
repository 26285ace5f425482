"""The results that a sheet needs, from short calls of the cell functions."""

from collections.abc import Mapping, Sequence
from functools import partial

from xladdin.advice.arithmetic import ENDLESS
from xladdin.cells.signatures import REASON
from xladdin.functions.checks import FARTHEST
from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.calls.caller import Caller
from xladdin_generator.formulas.calls.further_calls import CalledFurther
from xladdin_generator.formulas.protocol import Band, Cells, End, Evidence, Range
from xladdin_generator.formulas.workings import Block, Workings
from xladdin_generator.xlsx.book import Book
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import IF, IFERROR, ISNUMBER, NA, TRANSPOSE


class CallCalculator(Caller):
    """`needs` tells the reader what must be installed."""

    reach = FARTHEST
    ranges_are_free = True
    no_result = (
        "No verdict: the functions gave no answer.",
        "The Examples sheet shows whether they are installed, and what to do if they are not.",
    )

    def __init__(self, book: Book, needs: str, prefix: str = "") -> None:
        self.workings = Workings(book, "Workings", stores_results=True)
        super().__init__(self.workings, prefix)
        self.limits: Sequence[tuple[str, str]] = (
            ("What it needs", f"{needs} The Examples sheet shows whether the functions work."),
            (
                "Limits",
                "The functions solve any inputs, and each input may have a range. Unhide Workings to read "
                f"the calls. If a call gives an error, {REASON} says why.",
            ),
        )

    def case(self, title: str, cells: Cells) -> "CallCase":
        return CallCase(self, self.workings.block(title), cells)


class CallCase:
    def __init__(self, caller: Caller, block: Block, cells: Cells) -> None:
        self._block = block
        self._further = partial(CalledFurther, caller, block, cells)
        # Each call names its own side and estimate, so all of them can share one table of inputs.
        model = {name: cell for name, cell in cells.items() if name not in ("side", "s")}
        self._call = partial(caller.call, **model)
        self._in_table = partial(caller.call_in_table, **model)
        self.ends = {
            sign: self._end(
                sign, self._in_table("breakeven_s", side=side), self._in_table("implied_alpha", side=side)
            )
            for side, sign in SIGNS.items()
        }

    def bands(self, ranges: Mapping[str, Range]) -> dict[float, Band]:
        bands = {}
        for side, sign in SIGNS.items():
            (think, act), (least, greatest) = (
                self._block.table(f"{name}, {side}", self._call(name, ranges=ranges, side=side))
                for name in ("breakeven_band", "alpha_band")
            )
            bands[sign] = Band(self._end(sign, think, greatest), self._end(sign, act, least))
        return bands

    def evidence(self, s: Formula) -> Evidence:
        loss, null, factor, density = (
            self._in_table(name, s=s)
            for name in ("expected_loss", "posterior_null", "bayes_factor", "predictive_density")
        )
        return Evidence(
            loss,
            null,
            self._block.let("BF10, or ∞", IFERROR(factor, IF(ISNUMBER(null), ENDLESS, NA()))),
            density,
            lambda wanted: IF(wanted, self._in_table("predictive_chance", s=s), 1),
        )

    def loss_curve(self, sign: float, span: Formula, fractions: Formula) -> tuple[Formula, Formula]:
        estimates = self._block.stack("curve", sign * span * fractions)
        losses = TRANSPOSE(self._in_table("expected_loss", s=estimates))
        return estimates, self._block.stack("expected_loss", losses)

    def further(self, sign: Formula) -> CalledFurther:
        return self._further(self.ends, sign)

    def _end(self, sign: float, breakeven: Formula, alpha: Formula) -> End:
        """An infinite break-even is #N/A, and its α of 0 or 1 gives its sign. Bad input spoils both."""
        outward = IFERROR(sign * breakeven, IF(alpha > 0.5, -ENDLESS, ENDLESS))
        return End(self._block.let("counted outward", outward), alpha)
