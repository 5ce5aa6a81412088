"""PINs, kept as salted hashes. They stop mischief in the game; they do not protect files."""

import re
import unicodedata
from collections.abc import Iterable

from core.errors import InputError
from core.progress.storage import new_id

SHORTEST = 4
_HASH = re.compile(r"pbkdf2-sha256:[0-9a-f]{16}:[0-9a-f]{64}")
_ROUNDS = 20_000


def hash_pin(pin: str) -> str:
    if len(_tidy(pin)) < SHORTEST:
        raise InputError(f"A PIN needs at least {SHORTEST} digits or letters.")
    return _hashed(pin, new_id())


def is_pin_hash(text: object) -> bool:
    return isinstance(text, str) and bool(_HASH.fullmatch(text))


def pin_matches(pin: str, stored: str) -> bool:
    return is_pin_hash(stored) and _hashed(pin, stored.split(":")[1]) == stored


def find_matching_pins(pin: str, stored_pins: Iterable[str]) -> set[str]:
    return {stored for stored in set(stored_pins) if pin_matches(pin, stored)}


def _hashed(pin: str, salt: str) -> str:
    from hashlib import pbkdf2_hmac

    digest = pbkdf2_hmac("sha256", _tidy(pin).encode(errors="replace"), salt.encode(), _ROUNDS)
    return f"pbkdf2-sha256:{salt}:{digest.hex()}"


def _tidy(pin: str) -> str:
    """Some keyboards type wide digits, and nobody can see a stray space behind the dots."""
    return unicodedata.normalize("NFKC", pin).strip()
