"""Asks for PINs on the terminal. A script can send them to standard input, one on each line."""

import sys

from core.classroom.access import PinRequirement
from core.errors import InputError
from core.progress.pins import find_matching_pins


def verify_pins(command: str, requirements: list[PinRequirement]) -> set[str]:
    """Prompt until every requirement is satisfied, in any order. Returns the verified hashes."""
    verified_pins: set[str] = set()
    while pending := [each for each in requirements if not each.is_satisfied(verified_pins)]:
        accepted_pins = [pin for each in pending for pin in each.accepted_pins]
        owner = pending[0].owner
        if not (matching_pins := find_matching_pins(_read_pin(owner), accepted_pins)):
            raise InputError(f"“{command}” needs the PIN of {owner}, and that was not it.")
        verified_pins |= matching_pins
    return verified_pins


def _read_pin(owner: str) -> str:
    from getpass import getpass

    try:
        return getpass(f"PIN of {owner}: ") if sys.stdin.isatty() else sys.stdin.readline()
    except EOFError:
        return ""
