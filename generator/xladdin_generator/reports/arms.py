"""Which group is the control of which, and what split was planned."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from xladdin.errors import InputError, shown
from xladdin.inference.moments import Positions
from xladdin.numerics.quadrature import Array
from xladdin_generator.reports.estimates import Estimates
from xladdin_generator.reports.settings import DataSettings
from xladdin_generator.tabular.cells import folded

MISSING = -1


class Pairing(NamedTuple):
    rows: Estimates
    """A row for each variant, and for each control that has none."""
    variant: Positions
    control: Positions
    """Each row's groups, or `MISSING`."""


def paired(arms: Estimates, settings: DataSettings) -> Pairing:
    """Each variant with the control that has the same labels, and with the notes and constants of both."""
    if settings.control_columns:
        variant, control = _side_by_side(len(arms.labels) // 2)
    else:
        variant, control = _by_labels(arms.labels, settings)
    rows = Estimates(
        [arms.labels[group] for group in np.where(variant == MISSING, control, variant).tolist()]
    )
    rows.block(variant == MISSING, "There is no variant to compare with this control.")
    rows.block(control == MISSING, "There is no control to compare with.")
    for row in np.flatnonzero(np.isin(variant, [*arms.notes]) | np.isin(control, [*arms.notes])).tolist():
        own, of_control = (arms.notes.get(int(groups[row]), []) for groups in (variant, control))
        rows.notes[row] += [*own, *(f"Control: {note}" for note in of_control if note not in own)]
    rows.usable &= arms.usable[variant] & arms.usable[control]
    for role, values in arms.constants.items():
        of_variant = of_groups(values, variant)
        rows.constants[role] = np.where(np.isnan(of_variant), of_groups(values, control), of_variant)
    return Pairing(rows, variant, control)


def of_groups(values: Array, groups: Positions) -> Array:
    return np.where(groups == MISSING, np.nan, values[groups])


def planned_shares(rows: Estimates, settings: DataSettings) -> Array:
    """Each variant's planned share of its own and its control's items."""
    plan = settings.split
    if not isinstance(plan, Mapping):
        control, variant = plan if isinstance(plan, tuple) else (1.0, 1.0)
        return np.full(len(rows.labels), variant / (variant + control))
    arms = [settings.control or "", *(label[-1] for label in rows.labels)]
    plan = {_arm_key(arm): share for arm, share in plan.items()}
    for arm in arms:
        if arm and _arm_key(arm) not in plan:
            raise InputError(f"split gives no share for {shown(arm)}. Give one for each arm.")
    shares = np.array([plan.get(_arm_key(arm), np.nan) for arm in arms])
    return shares[1:] / (shares[1:] + shares[0])


def _arm_key(name: str) -> str:
    """pandas may save the arm 0 as 0.0."""
    return folded(name).removesuffix(".0")


def _side_by_side(count: int) -> tuple[Positions, Positions]:
    return np.arange(count), count + np.arange(count)


def _by_labels(labels: list[tuple[str, ...]], settings: DataSettings) -> tuple[Positions, Positions]:
    names = list(dict.fromkeys(label[-1] for label in labels))
    wanted = [name for name in names if _arm_key(name) == _arm_key(settings.control or "")]
    if not wanted:
        known = ", ".join(map(shown, names[:10]))
        raise InputError(
            f"control is {shown(settings.control)}, but {settings.arm} holds {known}. Choose one."
        )
    controls = {label[:-1]: arm for arm, label in enumerate(labels) if label[-1] in wanted}
    pairs = [(arm, controls.get(label[:-1], MISSING)) for arm, label in enumerate(labels)]
    pairs = [(arm, control) for arm, control in pairs if arm != control]
    alone = set(controls.values()) - {control for _, control in pairs}
    variant, control = np.array(pairs + [(MISSING, control) for control in sorted(alone)]).T
    return variant, control
