"""Gauss–Legendre nodes on which every integral over θ becomes a sum. Distances are in standard errors.

Each side has panels of width 2 out to 36, and growing ones beyond. Panels also end where the prior or the
loss has a kink. When the place of interest is further out, the last dense panels shift there, those out
to 16 stay, and the few between them stretch.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from xladdin.model.problem import SIGNS
from xladdin_generator.formulas.plain.distributions import for_tail
from xladdin_generator.formulas.plain.model import Model
from xladdin_generator.formulas.workings import Block
from xladdin_generator.xlsx.formula import Formula
from xladdin_generator.xlsx.functions import ABS, AND, IF, LN, MAX, MIN, OR, SMALL

# Estimates are served out to NEAR, and from WINDOW to REACH plus the shift. Without a shift, all the way.
NEAR, WINDOW, CENTRE, REACH = 12.5, 24.5, 28, 33
# The limits of decay × se that the panels resolve.
FLATTEST, FLATTEST_IF_HEAVY, STEEPEST = 1e-7, 1e-3, 20
# With up to this many degrees of freedom the posterior has no narrow peak away from the dense nodes.
_SMOOTH_DF = 30
_PRESSED = 10
# Where the prior is fainter than this, its nodes come close to underflow.
_FAINTEST = 1e-250
# Nodes in a panel, for α to about 1e-6, 1e-4 and 3e-3.
FINE, MEDIUM, ROUGH = 8, 6, 3
# Nodes are evenly weighted in ln(θ + this): nearly linear in a dense panel, logarithmic far out.
_LOG_OFFSET = 10
_gauss_legendre = cache(leggauss)


class Grid(NamedTuple):
    shifts: Mapping[float, Formula]
    theta: Formula
    width: Formula
    """The stretch of θ that each node stands for."""
    mass: Formula
    loss: Formula

    def serves(self, z: Formula) -> Formula:
        """Whether the nodes are dense around the estimate `z`."""
        sides = []
        for sign, shift in self.shifts.items():
            outward = z if sign > 0 else -z
            sides += [
                outward <= REACH + shift,
                OR(outward <= NEAR, shift.equals(0), outward >= WINDOW + shift),
            ]
        return AND(*sides)


def resolvable(model: Model) -> Formula:
    """Whether any nodes can serve. Without null mass, the likelihood underflows inside a wide band."""
    decays = model.right.decay, model.left.decay
    band = AND(model.edge <= 1e4, OR(model.p_null > 0, model.edge <= NEAR))
    # Heavy tails give weight to places that only the sparse panels cover.
    flattest = IF(AND(model.df > 0, model.df < 3), FLATTEST_IF_HEAVY, FLATTEST)
    heavy = OR(model.thin, model.edge <= WINDOW)
    return AND(MAX(*decays) <= STEEPEST, MIN(*decays) >= flattest, band, heavy)


def resolves(model: Model, grid: Grid, z: Formula) -> Formula:
    """Whether the nodes resolve the posterior at `z`, which a tail can squeeze or draw away."""
    right, left = model.right, model.left
    decay, share = IF(z > 0, right.decay, left.decay), IF(z > 0, right.share, left.share)
    pull = for_tail(model.shape, lambda tail: tail.pull(decay, ABS(z)))
    near = AND(ABS(z) <= REACH, OR(ABS(z) <= NEAR, pull <= 12), OR(share > 0, ABS(z) <= NEAR))
    density = for_tail(model.shape, lambda tail: tail.density(decay * MAX(ABS(z) - model.edge, 0)))
    far = AND(pull <= 5, share * density > _FAINTEST)
    return AND(grid.serves(z), OR(AND(model.df > 0, model.df <= _SMOOTH_DF), near, far))


def grid_in(
    block: Block,
    model: Model,
    places: Mapping[float, Formula],
    order: int = FINE,
    more_edges: Callable[[float], Sequence[Formula]] = lambda _: (),
) -> Grid:
    """Nodes that are dense near 0, and around one distance on each side. A panel has `order` of them."""
    shifts = {
        sign: block.let(f"shift, {name}", MAX(places[sign] - CENTRE, 0)) for name, sign in SIGNS.items()
    }
    right, left = (
        block.stack("panel edges", *_edges(block, model, sign, shifts[sign]), *more_edges(sign))
        for sign in SIGNS.values()
    )
    count = right.value.size
    falling, rising = (block.constants("rank", range(1, count + 1)[::way]) for way in (-1, 1))
    # From left to right. 0 stands twice, so the middle panel is empty.
    edges = block.stack(
        "offset edges, in order", _LOG_OFFSET + SMALL(left, falling), _LOG_OFFSET + SMALL(right, rising)
    )
    panels = 2 * count - 1
    sign = block.constants("sign", np.where(np.arange(panels) < panels // 2, -1, 1))
    start, end = block.slice(edges, 0, panels), block.slice(edges, 1, panels)
    length = block.stack("log length of the panel", sign * LN(end / start))
    roots, weights = _gauss_legendre(order)
    growth = end / start
    theta = block.stack("θ", *(sign * (start * growth**place - _LOG_OFFSET) for place in (roots + 1) / 2))
    weight = block.stack("weight", *(length * share for share in weights / 2))
    width, inside = weight * (ABS(theta) + _LOG_OFFSET), ABS(theta) < model.edge
    in_band = inside * (model.p_null / (2 * model.edge))
    mass = block.stack(
        "prior mass", width * (in_band + (1 - inside) * (1 - model.p_null) * model.tail_density(theta))
    )
    return Grid(shifts, theta, width, mass, model.losses_at(block, theta))


def _edges(block: Block, model: Model, sign: float, shift: Formula) -> list[Formula]:
    side = model.side(sign)
    stretch = 2 * (1 + shift / 8) ** 0.45
    steps = block.constants("tail edges", [0, 2.5, 6, 16])
    # An estimate on a side that has no tail presses the posterior against an edge of the band.
    steepness = IF(AND(side.share.equals(1), model.edge < NEAR), MAX(side.decay, _PRESSED), side.decay)
    last = shift + 58
    end = MAX(last, model.edge) + for_tail(model.shape, lambda tail: tail.reach) / side.decay
    return [
        block.constants("near edges", range(0, 17, 2)),
        16 + stretch,
        20 + shift / 2,
        24 + shift - stretch,
        shift + block.constants("window edges", [*range(24, 37, 2), 41, 58]),
        last * (end / last) ** block.constants("far edges", [1 / 3, 2 / 3, 1]),
        IF(side.share.equals(0), ABS(model.edge - steps / _PRESSED), model.edge + steps / steepness),
        *model.kinks(sign),
    ]
