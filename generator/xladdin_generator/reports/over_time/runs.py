"""The latest run of checks that lie to one side: since about when, and whether it is there to stay.

`z` holds each check's deviation in standard errors, in the order of time.
"""

import numpy as np

from xladdin.inference.moments import Marks
from xladdin.numerics.quadrature import Array

# No one check counts for more than this many standard errors, so a run cannot hang on it.
_MOST_Z = 3.0
# Looking back ends at a stretch that is e^5 times likelier on target than off.
_CLEARLY_ON_TARGET = 5.0
_JUMP = 10.0
LASTING_CHECKS, _LASTING_Z = 8, 4.0


def lone_jumps(z: Array) -> Marks:
    """The checks far above both of their neighbours, or far below both. The first and last have only one."""
    if z.size < 3:
        return np.zeros(z.size, bool)
    padded = np.pad(z, 1, mode="reflect")
    gaps = np.array([z - padded[:-2], z - padded[2:]])
    jumped = (gaps.min(axis=0) > _JUMP) | (gaps.max(axis=0) < -_JUMP)
    # An end is far from its one neighbour also if that is the one that jumped.
    jumped[[0, -1]] &= ~jumped[[1, -2]]
    return jumped


def recent_level(z: Array) -> float:
    """Of the last few checks, of which the later count for more."""
    return float(np.average(np.clip(z[::-1][:4], -_MOST_Z, _MOST_Z), weights=[8, 4, 2, 1][: z.size]))


def onset(z: Array) -> int | None:
    """Where a deviation above 0 that is still there most likely began. None if no recent check is above 0."""
    backward, level = np.clip(z[::-1], -_MOST_Z, _MOST_Z), max(recent_level(z), 0.5)
    # The log likelihood of that level against the target, from each check to the last.
    support = np.cumsum(level * (backward - level / 2))
    ended = np.logical_or.accumulate(support < np.maximum.accumulate(support) - _CLEARLY_ON_TARGET)
    starts = np.flatnonzero(~ended & (backward > 0))
    return z.size - 1 - int(starts[np.argmax(support[starts])]) if starts.size else None


def lasting_run(z: Array) -> int | None:
    """Where a run above 0 began that is long, beyond chance and still going on, if there is one."""
    backward = np.clip(z[::-1], -_MOST_Z, _MOST_Z)
    joint = np.cumsum(backward) / np.sqrt(np.arange(1, z.size + 1))
    length = int(np.argmax(joint)) + 1
    going_on = backward[:LASTING_CHECKS].mean() > backward[:length].mean() / 2
    return z.size - length if length >= LASTING_CHECKS and joint.max() > _LASTING_Z and going_on else None
