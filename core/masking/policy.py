"""Whether this process masks obscene words. It does until the class setting says otherwise."""

_is_active = True


def is_masking_active() -> bool:
    return _is_active


def set_masking_active(is_active: bool) -> None:
    """For the entry points, which pass the result of `is_masking_enabled`."""
    global _is_active
    _is_active = is_active
