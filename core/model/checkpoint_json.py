"""Reading the JSON files of a model directory, and refusing unsupported settings by name."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.model.tensor_files import damaged

JsonObject = dict[str, Any]


def read_json_object(path: Path) -> JsonObject:
    """The JSON object in `path`, or an empty one if there is no such file."""
    try:
        document = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is damaged or cut short at line {error.lineno}.") from error
    except (ValueError, RecursionError) as error:
        raise damaged(path) from error
    if not isinstance(document, dict):
        raise damaged(path)
    return document


def check_settings(
    path: Path, settings: JsonObject, supported: Mapping[str, Sequence[object]], prefix: str = ""
) -> None:
    """Refuse any key of `supported` whose value in `settings` is not listed for it."""
    for key, values in supported.items():
        if key in settings and settings[key] not in values:
            raise create_unsupported_error(path, prefix + key, settings[key])


def create_unsupported_error(path: Path, key: str, value: object) -> InputError:
    text = value if isinstance(value, str) else json.dumps(value)
    return InputError(f"{path} is not supported: its {key} is {text:.60}.")
