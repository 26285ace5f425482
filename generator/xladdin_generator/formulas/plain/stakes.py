"""What acting saves and what it wastes, at each node and in sum for an estimate."""

import numpy as np

from xladdin_generator.formulas.plain.distributions import kernel
from xladdin_generator.formulas.plain.grid import Grid
from xladdin_generator.formulas.plain.model import Model
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import IF, LN, MMULT, TRANSPOSE

_UNDERFLOW = 1e-290
# A smaller sum is too near to underflow to say anything.
FAINT = 1e6 * _UNDERFLOW


def log_ratio(saved: Formula, wasted: Formula) -> Formula:
    """The *balance*, which is positive where acting pays."""
    return LN(saved + _UNDERFLOW) - LN(wasted + 2 * _UNDERFLOW)


class NodeStakes:
    def __init__(self, block: Block, model: Model, grid: Grid) -> None:
        self._block, self.model, self.grid = block, model, grid
        self._both, (self.saved, self.wasted) = block.side_by_side(
            saved=grid.mass * (grid.loss > model.cost) * (grid.loss - model.cost),
            wasted=grid.mass * (grid.loss < model.cost) * (model.cost - grid.loss),
        )
        self._theta_in_a_row = TRANSPOSE(grid.theta)
        self.net = self.saved - self.wasted

    def sums(self, z: Formula, wanted: Formula | None = None) -> list[Formula]:
        """What acting saves and wastes at each `z`. These are slow, and 0 unless they are `wanted`."""
        taken, shape = wanted is None or bool(wanted.value), (np.size(z.value), 2)
        z, theta, both = (part.used_if(taken) for part in (z, self._theta_in_a_row, self._both))
        sums = MMULT(kernel(z, theta, self.model.df), both)
        sums = sums if wanted is None else IF(wanted, sums, 0).filling(shape)
        return self._block.table("saved, wasted", sums)
