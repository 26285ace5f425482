"""A decision problem in standard errors, cut into pieces on which prior and loss are both smooth."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from xladdin.model.counting import Count, count_likelihood, is_count
from xladdin.model.likelihoods import Likelihood, likelihood_for
from xladdin.model.losses import Loss, Segment, Shape, from_coefficients
from xladdin.model.priors import TAILS, Tail
from xladdin.numerics.lanes import (
    INFINITY,
    ONE,
    ZERO,
    Lanes,
    anywhere,
    are_equal,
    given_or,
    larger,
    smaller,
    where,
)

SIGNS = {"right": 1.0, "left": -1.0}
KINDS = {"fault": 1.0, "choice": -1.0}
RIGHT_LOSSES = ("loss_linear", "loss_quadratic", "loss_fixed")
LEFT_LOSSES = ("loss_left_linear", "loss_left_quadratic", "loss_left_fixed")


class Piece(NamedTuple):
    """The deviations θ = sign·(start + u) for u from 0 to `width`.

    The null band has no decay. A lane in which the piece is empty has a `log_height` of −∞.
    """

    null: bool
    sign: Lanes
    start: Lanes
    width: Lanes
    tail: Tail
    log_height: Lanes
    decay: Lanes
    lead: Lanes
    """How far into its tail the piece starts."""
    loss: Shape

    def log_density(self, u: Lanes) -> Lanes:
        return self.tail.log_shape(self.decay * (self.lead + u)) + self.log_height

    def shifted(self, u: Lanes) -> "Piece":
        null, sign, start, width, tail, log_height, decay, lead, loss = self
        return Piece(null, sign, start + u, width - u, tail, log_height, decay, lead + u, loss.shifted(u))

    def numbers(self) -> tuple[Lanes, ...]:
        return self.sign, self.start, self.width, self.log_height, self.decay, self.lead, *self.loss

    def with_numbers(self, numbers: Any) -> "Piece":
        sign, start, width, log_height, decay, lead, *loss = numbers
        return Piece(
            self.null, sign, start, width, self.tail, log_height, decay, lead, type(self.loss)(*loss)
        )


class Side(NamedTuple):
    mass: Lanes
    decay: Lanes
    loss: Loss


class Problem(NamedTuple):
    likelihood: Likelihood
    tail: Tail
    cost: Lanes
    edge: Lanes
    p_null: Lanes
    loss_at_zero: Lanes
    right: Side
    left: Side

    def side(self, sign: float) -> Side:
        return self.right if sign > 0 else self.left

    def is_symmetric(self) -> bool:
        """Whether the left mirrors the right in all lanes."""
        return not isinstance(self.likelihood, Count) and are_equal(self.right, self.left)

    def loss_at(self, theta: Lanes) -> Lanes:
        on_side = where(theta > 0, self.right.loss.at(theta), self.left.loss.at(-theta))
        return where(theta == 0, self.loss_at_zero, on_side)

    def share_beyond(self, sign: float, distance: Lanes) -> Lanes:
        """The share of that side's faults that are at least so far from 0."""
        return 1 - self._within(sign, larger(distance, self.edge)) / self._possible_share(sign)

    def pieces(self) -> tuple[Piece, ...]:
        """The point null, whose height is its mass, and then all pieces that are filled in some lane."""
        log_mass = np.log(where(self.edge > 0, ZERO, self.p_null))
        loss = self.right.loss.segments[0].shape.flat(self.loss_at_zero)
        point = Piece(True, 1.0, ZERO, ZERO, self.tail, log_mass, ZERO, ZERO, loss)
        right, left = (smaller(self.edge, self.likelihood.room(sign)) for sign in (1.0, -1.0))
        band = self.p_null / (right + left)
        return (point, *self._side_pieces(1.0, right, band), *self._side_pieces(-1.0, left, band))

    def _within(self, sign: float, distance: Lanes) -> Lanes:
        return self.tail.within(self.side(sign).decay * (distance - self.edge))

    def _possible_share(self, sign: float) -> Lanes:
        """A tail is cut to the possible deviations, and keeps its mass."""
        room = self.likelihood.room(sign)
        return ONE if room is INFINITY else self._within(sign, room)

    def _side_pieces(self, sign: float, band_end: Lanes, band_height: Lanes) -> Iterator[Piece]:
        mass, decay, loss = self.side(sign)
        edge, room = self.edge, self.likelihood.room(sign)
        height = mass * decay * self.tail.peak / self._possible_share(sign)
        for segment in loss.segments:
            yield from self._piece(True, sign, segment, ZERO, band_end, band_height, ZERO)
            yield from self._piece(False, sign, segment, edge, room, height, decay)

    def _piece(
        self, null: bool, sign: float, segment: Segment, low: Lanes, high: Lanes, height: Lanes, decay: Lanes
    ) -> tuple[Piece, ...]:
        """Where a segment of the loss meets the part of the prior from `low` to `high`, if it does."""
        start, end, loss = larger(segment.start, low), smaller(segment.end, high), segment.shape
        filled = (end > start) & (height > 0)
        if not anywhere(filled):
            return ()
        if anywhere(start > segment.start):
            loss = loss.shifted(start - segment.start)
        width = end - start
        if anywhere(~filled):
            # Harmless stand-ins keep the empty lanes finite.
            start, width, height = (
                where(filled, start, low),
                where(filled, width, ONE),
                where(filled, height, 0.0),
            )
        return (Piece(null, sign, start, width, self.tail, np.log(height), decay, start - low, loss),)


def left_multiple(given: Mapping[str, Lanes]) -> float:
    """What an unstated left loss is, as a multiple of the right one. Too few faults are no fault."""
    return 0.0 if is_count(given) and given["kind"] == "fault" else KINDS[given["kind"]]


def left_coefficients(given: Mapping[str, Lanes]) -> list[Lanes]:
    """The left side's three coefficients. They follow the right's if none is given, else default to 0."""
    linear, quadratic, fixed = stated = [given[name] for name in LEFT_LOSSES]
    unstated = (linear != linear) & (quadratic != quadratic) & (fixed != fixed)
    multiple = left_multiple(given)
    return [
        where(unstated, multiple * given[source], given_or(own, ZERO))
        for source, own in zip(RIGHT_LOSSES, stated, strict=True)
    ]


def with_loss(given: Mapping[str, Lanes], **coefficients: Lanes) -> dict[str, Lanes]:
    """The inputs with these coefficients in place of all their losses."""
    nothing = dict.fromkeys((*RIGHT_LOSSES, *LEFT_LOSSES), ZERO)
    return {
        **given,
        **nothing,
        "loss_cap": INFINITY,
        "loss_curve": None,
        "specification": None,
    } | coefficients


def _loss_segments(given: Mapping[str, Lanes], edge: Lanes) -> list[list[Segment]]:
    """Those on the right, and those on the left."""
    se = given["se"]
    if specification := given.get("specification"):
        return [specification.segments(sign, se) for sign in SIGNS.values()]
    if curve := given.get("loss_curve"):
        multiple = left_multiple(given)
        return [curve.segments(sign, multiple, se) for sign in SIGNS.values()]
    sides = [given[name] for name in RIGHT_LOSSES], left_coefficients(given)
    return [from_coefficients(linear, quadratic, fixed, edge, se) for linear, quadratic, fixed in sides]


def problem_from(given: Mapping[str, Lanes]) -> Problem:
    """The problem that checked inputs state, in which `se` has become the unit of distance."""
    se, cap, p_null, share = given["se"], given["loss_cap"], given["p_null"], given["share_right"]
    edge, curve = given["null_width"] / (2 * se), given.get("loss_curve")
    right, left = _loss_segments(given, edge)
    counted = is_count(given)
    problem = Problem(
        count_likelihood(given) if counted else likelihood_for(given["df"]),
        TAILS[given["prior"]],
        given["action_cost"],
        edge,
        p_null,
        smaller(np.float64(curve.at_zero), cap) if curve else ZERO,
        Side((1 - p_null) * share, given["decay"] * se, Loss.of(right, cap)),
        Side(
            (1 - p_null) * (1 - share), given_or(given["decay_left"], given["decay"]) * se, Loss.of(left, cap)
        ),
    )
    return _on_possible_sides(problem) if counted else problem


def _on_possible_sides(problem: Problem) -> Problem:
    """A side that the null band fills has no faults. With a target of 0 they all lie to the right."""
    right_room, left_room = (problem.likelihood.room(sign) for sign in SIGNS.values())
    right = where(left_room == 0, 1 - problem.p_null, problem.right.mass) * (right_room > problem.edge)
    left = problem.left.mass * (left_room > problem.edge)
    total = problem.p_null + right + left
    return problem._replace(
        p_null=problem.p_null / total,
        right=problem.right._replace(mass=right / total),
        left=problem.left._replace(mass=left / total),
    )
