"""Makes the value of a node the true one, or reports that float64 cannot hold it.

Most values pass the quick test of `perturbation`. The others go to `refinement`.
"""

import zlib
from contextlib import suppress
from functools import cache

import numpy as np

from core.ops.exact import perturbation
from core.ops.exact.refinement import CostCounter, refine_node
from core.ops.exact.state import Accuracy, correct_value, get_state
from core.ops.node import Array, Node
from core.ops.operation import Op, checked
from core.ops.trace import ancestors

MAX_UNREFINED_MAGNITUDE = 1e4
"""A larger result is always refined: read to 10 decimal places, it needs every bit."""


def verify_node(root: Node) -> Accuracy:
    """Correct `root.value` in place if it is not the true value."""
    state = get_state(root)
    if not state.is_verified:
        counter = CostCounter()
        with np.errstate(all="raise", invalid="ignore"), checked(None):
            for node in ancestors([root], _get_unsampled_operands):
                if get_state(node).seed is None:
                    _sample_node(node, counter)
            _stabilize_node(root, counter)
            is_exact = state.is_source or state.is_small_integer or state.enclosure
            if not is_exact and np.any(np.abs(root.value) > MAX_UNREFINED_MAGNITUDE):
                refine_node(root, counter)
        state.is_verified = True
    assert state.accuracy is not None
    return state.accuracy


def _get_operands(node: Node) -> tuple[Node, ...]:
    if get_state(node).is_source:
        return ()
    uses_steps = node.op not in perturbation.STABLE_COMPOSITES
    return (node.steps,) if uses_steps and node.steps else node.inputs


def _get_unsampled_operands(node: Node) -> tuple[Node, ...]:
    return _get_operands(node) if get_state(node).seed is None else ()


def _sample_node(node: Node, counter: CostCounter) -> None:
    """Set the seed and the sample of `node`. Equal calculations get equal perturbations."""
    state, op = get_state(node), node.op
    if state.is_source or op is None:
        state.seed = zlib.crc32(np.ascontiguousarray(node.value))
        if state.decimals is None:
            _accept_value(node)
        if state.sample is None and not state.is_small_integer:
            state.accuracy = None  # It may be subnormal.
        return
    operands = _get_operands(node)
    states = [get_state(operand) for operand in operands]
    options_seed = zlib.crc32(repr(node.options).encode()) if node.options else 0
    state.seed = hash((_get_op_seed(op), options_seed, *[s.seed for s in states])) % 2**32
    if any(s.sample is None and not s.is_small_integer for s in states):
        return
    if operands is not node.inputs:
        correct_value(node, np.broadcast_to(operands[0].value, node.shape))
        state.sample = _get_sample(operands[0])
        return
    with suppress(FloatingPointError):
        if all(s.is_small_integer for s in states) and perturbation.is_exact_on_small_integers(op):
            _recompute_if_stale(node, op)
            _accept_value(node)
            return
        for operand in perturbation.get_singular_inputs(node):
            _stabilize_node(operand, counter)
        _recompute_if_stale(node, op)
        samples = [
            operand.value if perturbation.is_discrete_input(node, index) else _get_sample(operand)
            for index, operand in enumerate(operands)
        ]
        if len(available := [s for s in samples if s is not None]) == len(samples):
            state.sample = perturbation.compute_sample(node, available, state.seed)
    if state.sample is None:
        return
    is_saturated = op in perturbation.SATURATING_OPS and not perturbation.is_in_linear_range(
        node.value, state.sample
    )
    if is_saturated or op in perturbation.INTEGER_VALUED_OPS:
        _stabilize_node(node, counter)


@cache
def _get_op_seed(op: Op) -> int:
    """Unlike `hash`, this is the same in every process."""
    return zlib.crc32((op.name + op.text).encode())


def _get_sample(node: Node) -> Array | None:
    state = get_state(node)
    if state.is_small_integer and state.sample is None:
        _perturb_node(node)
    return state.sample


def _perturb_node(node: Node) -> None:
    state = get_state(node)
    assert state.seed is not None
    with suppress(FloatingPointError):
        state.sample = perturbation.perturb_value(node.value, state.seed)


def _recompute_if_stale(node: Node, op: Op) -> None:
    """Also promotes to float64 what a level computed from a model's float32 numbers."""
    is_stale = any(get_state(operand).is_corrected for operand in node.inputs)
    if (is_stale or node.value.dtype == np.float32) and not get_state(node).enclosure:
        values = (operand.value.astype(np.float64) for operand in node.inputs)
        correct_value(node, np.asarray(op.forward(*values, **node.options)))


def _accept_value(node: Node) -> None:
    """Record that `node` has no more error than one rounding."""
    state = get_state(node)
    state.accuracy, state.sample = Accuracy.ACCURATE, None
    state.is_small_integer = perturbation.holds_small_integers(node.value)
    if not state.is_small_integer:
        _perturb_node(node)


def _stabilize_node(node: Node, counter: CostCounter) -> None:
    """Set the accuracy of a sampled `node`, refining it unless its sample is near its value."""
    state = get_state(node)
    if state.accuracy is not None:
        return
    if state.sample is None or not perturbation.is_stable(node, state.sample):
        state.sample = None
        if refine_node(node, counter) is Accuracy.ACCURATE:
            _accept_value(node)
    elif node.op in perturbation.INTEGER_VALUED_OPS:
        _accept_value(node)
    else:
        state.accuracy = Accuracy.ACCURATE
