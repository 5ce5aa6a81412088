"""Writes the table from hash to fingerprint for the built-in levels of version 0.1.0.

python -m tools.make_released_fingerprints LEVELS_DIRECTORY_OF_THAT_VERSION
"""

import argparse
import json
from pathlib import Path

from core.level.fingerprint import RELEASED_FINGERPRINTS_PATH, compute_fingerprint
from core.level.loading import load_level


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels_directory", type=Path)
    levels = map(load_level, sorted(parser.parse_args().levels_directory.glob("*/*.json")))
    table = {level.hash: compute_fingerprint(level) for level in levels}
    RELEASED_FINGERPRINTS_PATH.write_text(json.dumps(table, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
