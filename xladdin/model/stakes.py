"""What acting saves and what it wastes, as two amounts that are never negative."""

from typing import NamedTuple

import numpy as np

from xladdin.model.problem import Piece
from xladdin.numerics.lanes import INFINITY, ZERO, Lanes, anywhere, larger, smaller, where

_LOG_LIMIT = np.float64(700)


class Stakes(NamedTuple):
    """What acting on an estimate saves and wastes, each times that estimate's chance."""

    log_unit: Lanes
    saved: Lanes
    wasted: Lanes

    def log_ratio(self) -> Lanes:
        ratio = smaller(larger(np.log(self.saved / self.wasted), -_LOG_LIMIT), _LOG_LIMIT)
        return where(self.saved > 0, ratio, -_LOG_LIMIT)


def against_cost(piece: Piece, cost: Lanes) -> tuple[Piece, Lanes]:
    """The piece, and the part of the cost that its least loss already covers: all or none."""
    least = piece.loss.at(ZERO)
    if anywhere(least == cost):
        # Where acting makes no difference, a heavy piece must not drown the ones that decide.
        idle = (least == cost) & (piece.loss.limit() == cost)
        piece = piece._replace(log_height=where(idle, -INFINITY, piece.log_height))
    return piece, where(least >= cost, cost, ZERO)


def saved_and_wasted(loss: Lanes, covered: Lanes, cost: Lanes) -> tuple[Lanes, Lanes]:
    """Their difference is `loss` − `cost`."""
    gain = larger(loss, ZERO)
    return larger(gain - covered, ZERO), cost - covered + (gain - loss)
