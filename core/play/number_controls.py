"""The controls of a `steer` task that set numbers: ranges, picks and switches."""

import numpy as np

from core.errors import InputError
from core.level.calculation import Calculation
from core.level.cells import listed_cells
from core.level.faults import suggestion
from core.level.picture import Handle
from core.level.task_format import Control, PickControl, RangeControl, SwitchesControl
from core.ops.logic import alike
from core.ops.node import Array, shape_text

MOST_SWITCHES = 400


def handle_for(name: str, control: Control, calculation: Calculation) -> Handle:
    """The values that a control lets its given take."""
    givens = calculation.level.given
    if name not in givens:
        raise InputError(f"“{name}” is not a given.{suggestion(name, list(givens))}")
    node = calculation[name]
    match control:
        case PickControl(options=options):
            return Handle(name, 0, len(options) - 1, 1)
        case SwitchesControl() if node.ndim == 2:
            if node.value.size > MOST_SWITCHES:
                raise InputError(f"This is over the limit of {MOST_SWITCHES} switches.")
            return Handle(name, 0, 1, 1)
        case RangeControl(cells=cells) if givens[name].text is None:
            free = frozenset(listed_cells(node, cells)) if cells else None
            return Handle(name, control.low, control.high, control.step, free)
    raise InputError(
        "This control does not suit its given. A text takes “options”, “typed” "
        "or “merges”, and “switches” need a table."
    )


def nearest_setting(handle: Handle, start: Array, wanted: Array) -> Array:
    """As near to `wanted` as the control can get from `start`. All three have one shape."""
    is_moved = _is_free(handle, start) & (wanted != start)
    return np.where(is_moved, handle.snapped(wanted), start)


def fault_in_setting(handle: Handle, start: Array, setting: object, is_pick: bool) -> str:
    """Why the control could not have been set like this, if it could not."""
    misshapen = f"{handle.name} must be {shape_text(start.shape)}."
    try:
        values = np.array(setting, dtype=float)
    except TypeError, ValueError, OverflowError:
        return misshapen
    if values.shape != start.shape:
        return misshapen
    is_allowed = alike(values, handle.snapped(values)) & _is_free(handle, start)
    if not is_pick:  # A slider may start between its steps, and be left there.
        is_allowed |= values == start
    span = f"from {handle.low:g} to {handle.high:g} in steps of {handle.step:g}"
    return "" if is_allowed.all() else f"The cells of {handle.name} that can move go {span}."


def _is_free(handle: Handle, start: Array) -> Array:
    """Whether each cell may change: the shape of `start`."""
    places = np.arange(start.size).reshape(start.shape)
    return np.isin(places, list(handle.free)) if handle.free else places >= 0
