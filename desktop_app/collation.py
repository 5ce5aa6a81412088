"""Sorts names by the rules of a locale."""

from functools import cmp_to_key

from PySide6.QtCore import QCollator, QLocale

from core.progress.names import SortKey


def create_collation_key(locale_name: str = "") -> SortKey:
    """For `locale_name`, such as sv_SE, or else this computer's. Use each key on one thread."""
    locale = QLocale(locale_name) if locale_name else QLocale().collation()
    # The C locale compares code points, which would put É after Z.
    collator = QCollator(QLocale("en") if locale.language() == QLocale.Language.C else locale)
    return cmp_to_key(collator.compare)
