"""Integrals of the pieces against any weights, by quadrature. This is the one place that lays out nodes."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from xladdin.model.problem import Piece
from xladdin.model.weights import Weight
from xladdin.numerics.lanes import Lanes, stacked, take
from xladdin.numerics.quadrature import Array, integrate

# A stretch's nodes stay about evenly spaced for this many widths of the curve.
_EVEN_WIDTHS = 1.5
# A gap of more than so many widths gets a stretch from each of its ends.
_LONG_GAP = 8.0
# More pieces × lanes at once would leave the processor's cache.
_MOST_CURVES = 20_000


class Stretches(NamedTuple):
    """Each runs from a peak of the integrand, or from the start of a piece, for `length`."""

    owners: Any
    """Each one's place among the pieces × lanes."""
    piece: Piece
    """Its piece, shifted to start where the stretch does."""
    weights: tuple[Weight, ...]
    scale: Array
    """The distance over which the integrand changes there. It is negative if the stretch runs inward."""
    length: Array

    def integrand(self, u: Array) -> tuple[Array, Array]:
        """The log of density × weights, and the loss, at nodes × stretches."""
        piece = self.piece
        density = piece.log_density(u)
        for weight in self.weights:
            density += weight.log_along(piece.sign * piece.start, piece.sign, u)
        return density, piece.loss.at(u)


def integrate_pieces(
    pieces: Sequence[Piece], weights: tuple[Weight, ...], lanes: Lanes
) -> list[tuple[Lanes, Lanes]]:
    """Each piece's log mass and mean loss under density × weights."""
    if not pieces:
        return []
    return list(zip(*_integrals(tuple(pieces), weights, lanes), strict=True))


def _integrals(pieces: tuple[Piece, ...], weights: tuple[Weight, ...], lanes: Lanes) -> Sequence[Array]:
    """The log masses and the mean losses, as pieces × lanes."""
    count = len(pieces) * lanes.size
    if count > _MOST_CURVES and lanes.size > 1:
        halves = slice(lanes.size // 2), slice(lanes.size // 2, None)
        return [*np.concatenate([_integrals(*take((pieces, weights, lanes), own)) for own in halves], axis=2)]
    return [
        own.reshape(len(pieces), *lanes.shape) for own in integrate(lay_out(pieces, weights, lanes), count)
    ]


def lay_out(pieces: Sequence[Piece], weights: tuple[Weight, ...], lanes: Lanes) -> Stretches:
    """The stretches that cover the pieces in each of the lanes."""
    table = _tabulated(pieces, lanes)
    piece, zero = pieces[0].with_numbers(table), np.zeros(table.shape[1])
    if type(lanes) is np.ndarray:
        weights = stacked([weights] * len(pieces), lanes)
    peaks = [_place(piece, theta) for weight in weights for theta in weight.peaks(piece)]
    stops = np.array([zero, *peaks])
    if len(peaks) > 1:
        stops.sort(axis=0)
    gaps = stops[1:] - stops[:-1]
    sharpness = reduce(np.maximum, [1 / weight.se for weight in weights], piece.decay)
    outward = (gaps * sharpness > _LONG_GAP) * gaps * 0.5
    # Inward from each peak, outward from the stop before it if that is far, and on from the last.
    anchors = np.concatenate([stops[1:], stops])
    lengths = np.concatenate([gaps - outward, outward, [_rest(piece, weights, stops[-1])]])
    kinds, owners = np.nonzero((lengths > 0) & (piece.log_height > -np.inf))
    piece, weights = (
        piece.with_numbers(table.take(owners, axis=1)).shifted(anchors[kinds, owners]),
        take(weights, owners),
    )
    scale = np.where(kinds < len(peaks), -_EVEN_WIDTHS, _EVEN_WIDTHS) / _steepness(piece, weights)
    return Stretches(owners, piece, weights, scale, lengths[kinds, owners])


def _tabulated(pieces: Sequence[Piece], lanes: Lanes) -> Array:
    """A row for each of a piece's numbers, and a column for each of the pieces × lanes."""
    if type(lanes) is not np.ndarray:
        return np.array([piece.numbers() for piece in pieces]).T
    table = np.empty((len(pieces[0].numbers()), len(pieces), lanes.size))
    for place, piece in enumerate(pieces):
        for row, values in zip(table, piece.numbers(), strict=True):
            row[place] = values
    return table.reshape(len(table), -1)


def _place(piece: Piece, theta: Lanes) -> Array:
    """The u that is nearest to `theta`."""
    return np.minimum(np.maximum(piece.sign * theta - piece.start, 0), piece.width)


def _rest(piece: Piece, weights: tuple[Weight, ...], last_peak: Array) -> Array:
    """How far the integrand counts beyond its last peak."""
    centres = [_place(piece, theta) for weight in weights for theta in weight.centres()]
    falling = reduce(np.maximum, centres, last_peak)
    reach = piece.tail.reach(piece.decay * (piece.lead + falling)) / piece.decay
    for weight in weights:
        reach = np.minimum(reach, weight.reach(piece.sign * (piece.start + falling)))
    return np.minimum(piece.width - last_peak, falling - last_peak + reach)


def _steepness(piece: Piece, weights: tuple[Weight, ...]) -> Array:
    """One over the distance in which the integrand changes, at the piece's start."""
    x = piece.decay * piece.lead
    slope, bend = -piece.sign * piece.decay * piece.tail.slope(x), piece.decay * piece.tail.bend(x)
    for weight in weights:
        own_slope, own_bend = weight.slope_and_bend(piece.sign * piece.start)
        slope, bend = slope + own_slope, bend + own_bend
    # A flat piece with no weight would have no scale.
    return abs(slope) + (bend if weights else bend + 1)
