"""Which PINs an action requires. `verified_pins` are the hashes of those that have been typed."""

import os
from collections.abc import Iterable
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from pathlib import Path

from core.classroom.settings import get_teacher_pins, load_teacher_pin
from core.classroom.settings_file import FILE_NAME
from core.errors import InputError
from core.progress.learner_pins import get_accepted_pins
from core.progress.learners import Learner, pin_of

type VerifiedPins = AbstractSet[str]


@dataclass(frozen=True)
class PinRequirement:
    owner: str
    """Whose PIN it is, for messages."""
    accepted_pins: frozenset[str]
    """Any one of these satisfies it."""

    def is_satisfied(self, verified_pins: VerifiedPins) -> bool:
        return not self.accepted_pins or not self.accepted_pins.isdisjoint(verified_pins)


class PinRequiredError(InputError):
    def __init__(self, requirement: PinRequirement) -> None:
        super().__init__(f"This needs the PIN of {requirement.owner}.")
        self.requirement = requirement


def get_learner_requirement(learner: Learner) -> PinRequirement:
    class_pin = load_teacher_pin(learner.data_folder) if pin_of(learner) else ""
    return PinRequirement(learner.name, get_accepted_pins(learner, class_pin))


def get_class_requirement(directory: Path, teacher_pin: str) -> PinRequirement:
    accepted_pins = frozenset([teacher_pin] if teacher_pin else [])
    return PinRequirement(f"the teacher of {directory}", accepted_pins)


def list_teacher_requirements(
    data_folder: Path, reported_directories: Iterable[Path] = ()
) -> list[PinRequirement]:
    """One for each class that applies to `data_folder` or contains a reported directory."""
    pins = get_teacher_pins(data_folder)
    for directory in list_enclosing_directories(reported_directories):
        if os.path.lexists(directory / FILE_NAME) and (pin := load_teacher_pin(directory)):
            pins.setdefault(pin, directory)
    return [get_class_requirement(directory, pin) for pin, directory in pins.items()]


def list_enclosing_directories(directories: Iterable[Path]) -> list[Path]:
    """Each of `directories` and its ancestors, with symbolic links resolved."""
    resolved = (directory.resolve() for directory in directories)
    return list(dict.fromkeys(each for path in resolved for each in (path, *path.parents)))


def require_pins(requirements: Iterable[PinRequirement], verified_pins: VerifiedPins) -> None:
    for requirement in requirements:
        if not requirement.is_satisfied(verified_pins):
            raise PinRequiredError(requirement)
