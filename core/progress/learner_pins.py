"""A learner's PIN, and the teachers' PINs that override it. All PINs here are salted hashes.

Anyone can set a teacher's PIN in a class that has none, so a teacher's PIN overrides only those
learners' PINs that were set while it, or a PIN that it replaced, existed.
"""

from collections.abc import Iterable

from core.progress.learners import Learner, change_profile, pin_of, profile_of, update_profile


def set_learner_pin(learner: Learner, pin: str | None, teacher_pins: Iterable[str] = ()) -> None:
    """Set the PIN, or with None clear it. `teacher_pins` are those that exist now."""
    change_profile(learner, pin=pin, pin_overrides=list(teacher_pins) if pin else None)


def get_accepted_pins(learner: Learner, class_pin: str) -> frozenset[str]:
    """Any one of these gives access to the learner. Empty if the learner has no PIN."""
    if not (own_pin := pin_of(learner)):
        return frozenset()
    return frozenset([own_pin, *_read_overrides(profile_of(learner), class_pin)])


def transfer_pin_overrides(learner: Learner, old_pin: str, new_pin: str) -> None:
    """Call before the class's PIN changes. Either PIN is empty if the class has none."""

    def compute_changes(profile: dict[str, object]) -> dict[str, object]:
        overrides = _read_overrides(profile, old_pin)
        return {"pin_overrides": overrides + [new_pin] * bool(new_pin and old_pin in overrides)}

    if pin_of(learner):
        update_profile(learner, compute_changes)


def _read_overrides(profile: dict[str, object], class_pin: str) -> list[str]:
    """Version 0.1.0 stored no overrides, and let the class's PIN override every learner's."""
    stored = profile.get("pin_overrides", [class_pin])
    return [pin for pin in stored if pin and type(pin) is str] if isinstance(stored, list) else []
