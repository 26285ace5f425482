"""Where a smooth curve first rises above zero, for every lane at once."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from xladdin.numerics.lanes import INFINITY, Lanes, anywhere, iterate, larger, patch, smaller, take, where

_MOST_STEPS = 200
# Close to zero, even a faint bulge can hold a crossing, so steps shrink to a share of their length.
_CLOSE, _LEAST_PACE = 0.4, 0.25
# The most stops that are tried in one call: of one lane, and of all lanes together.
_STOPS_OF_LANE, _STOPS_OF_CALL = 32, 400
_ROUGH = 20.0
# A probe of a hump goes between these shares of the way from the best point to a neighbour.
_LEAST_SHARE, _GOLDEN = 0.1, 0.381966
# A peak that only touches zero is given up when it is known to this relative width.
_PEAK_WIDTH = 1e-7


class Route(Protocol):
    """A curve for x ≥ 0 and the way to walk along it, as a tuple of lanes."""

    def height(self, x: Lanes) -> Lanes: ...

    def next_stop(self, x: Lanes) -> Lanes:
        """The next place to look, near enough that no hump fits unnoticed; infinite at the route's end."""

    def looks_ahead(self, x: Lanes) -> bool:
        """True if many heights beyond x cost little more than one. A single lane must then take an array."""

    @property
    def single_hump(self) -> bool:
        """True if the curve never rises again once it has fallen."""


class Bracket(NamedTuple):
    """The curve is at most zero at `low` and above zero at `high`, which is infinite if none was found."""

    low: Lanes
    low_height: Lanes
    high: Lanes
    high_height: Lanes


def first_rise(route: Route, start: Lanes, height: Lanes, *behind: Lanes) -> Bracket:
    """Bracket the first rise above zero after `start`, where the curve is at `height` ≤ 0.

    `behind` is an earlier place and its height, if one is known.
    """
    return Bracket(*iterate(_walk, route, (*(behind or (start, height)), start, height))[:4])


def _walk(route: Route, state: tuple[Lanes, ...]) -> tuple[Lanes, tuple[Lanes, ...]]:
    count = min(_STOPS_OF_LANE, _STOPS_OF_CALL // state[2].size)
    points = (
        _step_ahead(route, count, *state)
        if count > 1 and route.looks_ahead(state[2])
        else _step(route, *state)
    )
    behind, behind_height, here, here_height, ahead, ahead_height = points
    falling = _falls(here_height, ahead_height) & (ahead < INFINITY)
    hump = falling & (here_height >= behind_height) & _is_walking(behind, here, ahead)
    passed = (here, here_height, ahead, ahead_height)
    state = patch(passed, hump, _search_hump, route, behind, behind_height, *passed)
    found = state[3] > 0
    lost = ((ahead == INFINITY) | (ahead_height != ahead_height) | (falling & route.single_hump)) & ~found
    return found | lost, (state[0], state[1], where(lost, INFINITY, state[2]), state[3])


def _step(route: Route, *points: Lanes) -> tuple[Lanes, ...]:
    """The last two stops and their heights, and then the next."""
    behind, _, here, height = points
    ahead = _ahead(route, behind, here, smaller(larger(-height / _CLOSE, _LEAST_PACE), 1.0))
    return *points, ahead, patch(height - INFINITY, ahead < INFINITY, type(route).height, route, ahead)


def _step_ahead(route: Route, count: int, *points: Lanes) -> tuple[Lanes, ...]:
    """Like `_step`, but it tries `count` stops in one call, and goes to the first that needs a decision."""
    behind, behind_height, here, here_height = points
    pace, stops = where(here_height > -_CLOSE, _LEAST_PACE, 1.0), [behind, here]
    while len(stops) < count + 2 and anywhere(stops[-1] < INFINITY):
        stops.append(_ahead(route, stops[-2], stops[-1], pace))
    places, lanes = np.reshape(stops, (len(stops), -1)), np.arange(here.size)
    heights = np.full(places.shape, -np.inf)
    heights[0], heights[1] = behind_height, here_height
    rows, owners = np.nonzero(places[2:] < INFINITY)
    if rows.size:
        heights[rows + 2, owners] = take(route, owners).height(places[rows + 2, owners])
    turns = _falls(heights[1:-1], heights[2:]) & ((heights[1:-1] >= heights[:-2]) | route.single_hump)
    notable = turns | ~(heights[2:] <= where(pace < 1, 0.0, -_CLOSE)) | (places[2:] == INFINITY)
    notable[-1] = True
    first = notable.argmax(axis=0)
    chosen = np.array([table[first + later, lanes] for later in range(3) for table in (places, heights)])
    return tuple(chosen.reshape(6, *here.shape))


def _ahead(route: Route, behind: Lanes, here: Lanes, pace: Lanes) -> Lanes:
    stop = route.next_stop(here)
    return where(_is_walking(behind, here, stop), here + pace * (stop - here), stop)


def _is_walking(behind: Lanes, here: Lanes, ahead: Lanes) -> Lanes:
    """False for a leap, which a route takes only where no hump is left."""
    return (ahead < 100 * (here + 1)) | ((here == behind) & (ahead < INFINITY))


def _falls(before: Lanes, after: Lanes) -> Lanes:
    return after < before - 1e-9


def _search_hump(route: Route, *points: Lanes) -> tuple[Lanes, ...]:
    """A bracket inside a hump between three stops if it rises above zero, else the last two stops."""
    bracket = iterate(_climb, route, points)[:4]
    return tuple(where(bracket[3] > 0, new, old) for new, old in zip(bracket, points[2:], strict=True))


def _climb(route: Route, state: tuple[Lanes, ...]) -> tuple[Lanes, tuple[Lanes, ...]]:
    """Probe the wider side. A walk's first hump has no stop behind it, so it first tests the slope."""
    low, low_height, middle, middle_height, high, high_height = state
    back, on = middle - low, high - middle
    onward = on > back
    # The probe aims just past the parabola's top, so that the hump is closed in on from both sides.
    to_top = parabola_top(back, on, middle_height - low_height, middle_height - high_height)
    share = smaller(larger(2 * abs(to_top) / larger(back, on), _LEAST_SHARE), _GOLDEN)
    share = where(middle == low, 1e-4, share)
    probe = middle + share * (where(onward, high, low) - middle)
    height = route.height(probe)
    better = height > middle_height
    loser, loser_height = where(better, middle, probe), where(better, middle_height, height)
    middle, middle_height = where(better, probe, middle), where(better, height, middle_height)
    raise_low = onward == better
    low, low_height = where(raise_low, loser, low), where(raise_low, loser_height, low_height)
    high, high_height = where(raise_low, high, loser), where(raise_low, high_height, loser_height)
    # A concave hump stays below its chords' extensions. The factor allows for one that is not concave.
    aspect = (high - middle) / (middle - low)
    headroom = 4 * ((middle_height - low_height) * aspect + (middle_height - high_height) / aspect)
    may_rise = (middle_height + headroom > 0) & (high - low > _PEAK_WIDTH * (1 + high))
    return (middle_height > 0) | ~may_rise, (low, low_height, middle, middle_height, high, high_height)


class _Narrowing(NamedTuple):
    """The next place to try, the bracket, and the two latest tries with the moves that they led to."""

    x: Lanes
    low: Lanes
    high: Lanes
    last: Lanes
    last_y: Lanes
    older: Lanes
    older_y: Lanes
    last_move: Lanes
    older_move: Lanes = INFINITY
    steps: Lanes = 0


def root(
    height: Callable[[Any, Lanes], Lanes], context: Any, bracket: Bracket, scale: Lanes | None = 1.0
) -> Lanes:
    """The zero of `height(context, x)` in a finite bracket, to about 1e-10 times `scale`.

    With no `scale`, x is a fraction of a range, toward either end of which the scale can shrink. A jump
    through zero is then placed to seven digits.
    """
    middle = _middle_fraction if scale is None else _middle

    def step(fixed: tuple[Any, Lanes], state: _Narrowing) -> tuple[Lanes, _Narrowing]:
        x, low, high, last, last_y, older, older_y, last_move, older_move, steps = state
        context, scale = fixed
        y = height(context, x)
        above = y > 0
        low, high = where(above, low, x), where(above, x, high)
        # Inverse quadratic interpolation through the three latest points, in Newton's form.
        run = (x - last) / (y - last_y)
        bend = (run - (last - older) / (last_y - older_y)) / (y - older_y)
        guess = x - y * (run - bend * last_y)
        move = abs(guess - x)
        trusted = (guess >= low) & (guess <= high) & (move < 0.5 * older_move)
        guess = patch(guess, ~trusted, middle, low, high)
        move = abs(guess - x)
        unit = 1e-4 * smaller(x, 1 - x) + 1e-12 if scale is None else scale
        converged = trusted & (move < 1e-5 * unit) & (last_move < 1e-2 * unit)
        converged &= move * last_move * older_move < 1e-9 * unit**3
        enclosed = high - low < (_resolution(x) if scale is None else 1e-12 + 1e-14 * abs(high))
        done = converged | enclosed | (steps > _MOST_STEPS)
        return done, _Narrowing(guess, low, high, x, y, last, last_y, move, last_move, steps + 1)

    low, low_height, high, high_height = bracket
    share = low_height / (low_height - high_height)
    start = patch(low + share * (high - low), ~((share > 1e-4) & (share < 0.9999)), middle, low, high)
    state = _Narrowing(start, low, high, high, high_height, low, low_height, high - low)
    return iterate(step, (context, scale), state).x


def _resolution(fraction: Lanes) -> Lanes:
    """Seven digits of its distance from the nearer end, as far as rounding allows."""
    return 1e-7 * smaller(fraction, 1 - fraction) + 3e-16 * fraction + 1e-18


def _middle_fraction(low: Lanes, high: Lanes) -> Lanes:
    """Halfway, on a scale that turns logarithmic for a narrow bracket close to 0 or 1."""
    near, far = smaller(low, 1 - high), smaller(high, 1 - low)
    from_end = np.sqrt((near + _resolution(low) / 2) * far)
    return where((far < 0.01) & (far > 4 * near), where(high < 0.5, from_end, 1 - from_end), (low + high) / 2)


def _middle(low: Lanes, high: Lanes) -> Lanes:
    """Halfway, on a scale that turns logarithmic for a bracket of many orders of magnitude."""
    wide = high - low > 4 + abs(high + low) / 2
    return where(wide, np.sinh((np.arcsinh(low) + np.arcsinh(high)) / 2), (low + high) / 2)


def root_or_infinity(route: Route, bracket: Bracket, rough: bool = False) -> Lanes:
    """The zero in what `first_rise` returned. A `rough` one is right to about a millionth of a step."""
    scale = _ROUGH * smaller(bracket.high - bracket.low, 1 + bracket.low) if rough else 1.0
    return patch(bracket.high, bracket.high < INFINITY, root, type(route).height, route, bracket, scale)


def first_root(route: Route, start: Lanes, height: Lanes) -> Lanes:
    """The first zero after `start`, where the curve is at `height` ≤ 0; infinite if there is none."""
    return root_or_infinity(route, first_rise(route, start, height))


def parabola_top(back: Lanes, on: Lanes, fall_back: Lanes, fall_on: Lanes) -> Lanes:
    """How far on a curve peaks, if it falls so much at those distances back and on; 0 if that is unknown."""
    move = (fall_back * on**2 - fall_on * back**2) / (fall_back * on + fall_on * back) / 2
    return where(np.isfinite(move), move, 0.0)
