"""One declaration makes a function: its signature, checks, broadcasting, cell function and help."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, TypeAlias

import numpy as np

from xladdin.errors import InputError, unknown
from xladdin.functions.inputs import Input
from xladdin.functions.labels import aligned, labelled_among, with_labels
from xladdin.numerics.lanes import MANY, Lanes, portions, take

# What a function's body receives: every input by name. Numbers are lanes; choices are plain values.
Given: TypeAlias = dict[str, Any]

MOST_SCENARIOS = 20_000_000


@dataclass(frozen=True)
class Declaration:
    name: str
    body: Callable[[Given], Any]
    inputs: Mapping[str, Input]
    arguments: tuple[str, ...]
    """The inputs that can be given by position, in Python and in a cell. The others go by name."""
    required: tuple[str, ...]
    example: Mapping[str, Any]
    checks: Sequence[Callable[[Given], None]]
    outputs: tuple[str, ...]
    """The labels of the results. With more than one, the function returns a tuple."""
    columns: tuple[str, ...] = ()
    """Inputs that the body takes whole, as flat arrays of one length with NaN for a blank.

    A function that has any takes single values for its other inputs, but for those in `varying`.
    """
    varying: tuple[str, ...] = ()
    block: int = MANY
    """The most scenarios that the body gets at once, which bounds the memory."""

    def broadcasts(self, name: str) -> bool:
        return name in self.varying if self.columns else not self.inputs[name].read

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.body) or ""

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]

    @cached_property
    def _fallbacks(self) -> Given:
        return {name: item.fallback for name, item in self.inputs.items()}

    @cached_property
    def _never_blank(self) -> frozenset[str]:
        return frozenset(self.required).difference(self.columns)

    @cached_property
    def _options(self) -> list[Input]:
        return [item for item in self.inputs.values() if item.kind in ("choice", "flag")]

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """The result for inputs by name. None, or a masked entry, leaves an input out."""
        given, shapes = self._each_checked(values)
        with np.errstate(all="ignore"):
            if self.columns:
                whole = {name: shapes.pop(name) for name in list(shapes) if not self.broadcasts(name)}
                given = self._as_columns(given, whole)
            if shapes:
                return self._evaluate_arrays(given, common_shape(shapes))
            result = self.body(self._jointly_checked(given))
        return tuple(map(_plain, result)) if type(result) is tuple else _plain(result)

    def checked(self, values: Mapping[str, Any]) -> Given:
        """What the body would receive for one scenario."""
        with np.errstate(all="ignore"):
            return self._jointly_checked(self._each_checked(values)[0])

    def _each_checked(self, values: Mapping[str, Any]) -> tuple[Given, dict[str, tuple[int, ...]]]:
        given = self._fallbacks.copy()
        shapes = {}
        for name, value in values.items():
            item = self.inputs.get(name)
            if item is None:
                raise unknown("input", name, self.inputs)
            if value is not None:
                value = given[name] = item.check(value, name in self._never_blank)
                if type(value) is np.ndarray:
                    shapes[name] = value.shape
        for name in self.required:
            if values.get(name) is None:
                self.inputs[name].check(None, required=True)
        return given, shapes

    def _jointly_checked(self, given: Given) -> Given:
        given = given | {item.name: item.option(given[item.name]) for item in self._options}
        for check in self.checks:
            check(given)
        return given

    def _as_columns(self, given: Given, shapes: Mapping[str, tuple[int, ...]]) -> Given:
        sizes = {name: prod(shape) for name, shape in shapes.items() if prod(shape) != 1}
        for name in sizes.keys() - self.columns:
            raise InputError(f"{name} has {sizes[name]:,} values, but must be one value.")
        if len(set(sizes.values())) > 1:
            listed = ", ".join(f"{name} has {size:,} values" for name, size in sizes.items())
            raise InputError(f"The sizes do not match: {listed}. Use equal sizes, or one value for all.")
        size = max(sizes.values(), default=1)
        singles = {name: given[name].flat[0] for name in shapes.keys() - sizes}
        return given | singles | {name: np.broadcast_to(np.ravel(given[name]), size) for name in self.columns}

    def _evaluate_arrays(self, given: Given, shape: tuple[int, ...]) -> Any:
        size = prod(shape)
        flat = {
            name: np.broadcast_to(value, shape).reshape(size)
            for name, value in given.items()
            if self.broadcasts(name)
        }
        results: list[Any] = []
        faults: list[tuple[Any, InputError]] = []
        for lanes in self._blocks(given, flat, size):
            block = given | take(flat, lanes)
            block.update({item.name: block[item.name][0] for item in self._options})
            try:
                result = self.body(self._jointly_checked(block))
            except InputError as error:
                faults.append((np.arange(size)[lanes], error))
                continue
            parts = result if type(result) is tuple else (result,)
            results = results or [np.empty(size, np.asarray(part).dtype) for part in parts]
            for whole, part in zip(results, parts, strict=True):
                whole[lanes] = part
        if faults:
            raise _gathered(faults, shape)
        shaped = [whole.reshape(shape) for whole in results or [np.empty(0) for _ in self.outputs]]
        return tuple(shaped) if len(shaped) > 1 else shaped[0]

    def _blocks(self, given: Given, flat: Given, size: int) -> Iterator[Any]:
        """Runs of scenarios that share their choices and their kind of likelihood."""
        kinds: Lanes = 0
        for name in "df", "exposure":
            if np.ndim(given.get(name, 0)):
                kinds = np.isfinite(flat[name])
        for item in self._options:
            if np.ndim(given[item.name]):
                kinds = kinds * max(len(item.choices), 2) + flat[item.name]
        # Each point of a loss curve adds a piece to every scenario.
        points = len(given["loss_curve"].points) if given.get("loss_curve") else 0
        block = self.block * 10 // max(points, 10)
        if size and np.min(kinds) == np.max(kinds):
            yield from portions(size, block)
            return
        for kind in np.unique(kinds) if size else ():
            lanes = np.flatnonzero(kinds == kind)
            yield from (lanes[own] for own in portions(lanes.size, block))


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic | np.ndarray) else value


def common_shape(shapes: Mapping[str, tuple[int, ...]]) -> tuple[int, ...]:
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} is {'×'.join(map(str, own))}" for name, own in shapes.items())
        raise InputError(
            f"The sizes do not match: {listed}. Use equal sizes, or a row and a column."
        ) from None
    if prod(shape) > MOST_SCENARIOS:
        raise InputError(
            f"That is {prod(shape):,} scenarios. Split it into calls of at most {MOST_SCENARIOS:,}."
        )
    return shape


def _gathered(faults: list[tuple[Any, InputError]], shape: tuple[int, ...]) -> InputError:
    """One error, in the result's shape, for the errors of several blocks."""
    if all(error.faulty is None for _, error in faults):
        return faults[0][1]
    source, place = np.full(prod(shape), -1), np.zeros(prod(shape), int)
    for number, (lanes, error) in enumerate(faults):
        own = np.arange(lanes.size) if error.faulty is None else np.flatnonzero(error.faulty)
        source[lanes[own]], place[lanes[own]] = number, own

    def reason(position: int) -> str:
        return faults[source[position]][1].reason(place[position])

    return InputError(reason(int(np.argmax(source >= 0))), (source >= 0).reshape(shape), reason)


DECLARATIONS: dict[str, Declaration] = {}


def declare(
    *inputs: Input,
    arguments: str,
    required: str,
    example: Mapping[str, Any],
    outputs: tuple[str, ...],
    checks: Sequence[Callable[[Given], None]] = (),
    columns: str = "",
    varying: str = "",
    declaration_type: type[Declaration] = Declaration,
) -> Callable[[Callable[[Given], Any]], Callable[..., Any]]:
    """Turn a body that takes checked lanes into a public function. Names are separated by spaces."""

    def public(body: Callable[[Given], Any]) -> Callable[..., Any]:
        by_name = {item.name: item for item in inputs}
        names = tuple(arguments.split())
        declaration = declaration_type(
            name=body.__name__,
            body=body,
            inputs=by_name,
            arguments=names,
            required=tuple(required.split()),
            example=example,
            checks=checks,
            outputs=outputs,
            columns=tuple(columns.split()),
            varying=tuple(varying.split()),
        )
        DECLARATIONS[declaration.name] = declaration

        def function(*positional: Any, **named: Any) -> Any:
            if positional:
                if len(positional) > len(names) or not named.keys().isdisjoint(names[: len(positional)]):
                    raise InputError(
                        f"{declaration.name} takes, by position and once each: {', '.join(names)}."
                    )
                named.update(zip(names, positional, strict=False))
            if labelled := labelled_among(named):
                return _by_label(declaration, named, labelled)
            return declaration.evaluate(named)

        function.__name__ = function.__qualname__ = declaration.name
        function.__module__ = body.__module__
        listed = "\n".join(f"{item.name}: {item.allowed}. {item.help}" for item in by_name.values())
        function.__doc__ = f"{declaration.doc}\n\n{listed}"
        function.__dict__["__signature__"] = _signature(declaration)
        return function

    return public


def _by_label(declaration: Declaration, values: Given, labelled: Given) -> Any:
    inputs, varying = declaration.inputs, declaration.varying
    names = [name for name in (*declaration.arguments, *inputs) if name in labelled and not inputs[name].read]
    labelled = {name: labelled[name] for name in names}
    # Where only some inputs vary, the others are columns with labels of their own.
    columns = aligned({name: own for name, own in labelled.items() if varying and name not in varying})
    shaping = aligned({name: own for name, own in labelled.items() if name not in columns})
    return with_labels(declaration.evaluate(values | columns | shaping), shaping, declaration.name)


def _signature(declaration: Declaration) -> inspect.Signature:
    by_position, by_name = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
    kinds = dict.fromkeys(declaration.arguments, by_position)
    return inspect.Signature(
        [
            inspect.Parameter(
                name,
                kinds.get(name, by_name),
                default=inspect.Parameter.empty
                if name in declaration.required
                else declaration.inputs[name].default,
            )
            for name in dict.fromkeys([*declaration.arguments, *declaration.inputs])
        ],
        __validate_parameters__=False,
    )
