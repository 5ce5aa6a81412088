"""The kinds of value that a level file is made of."""

import keyword
import re
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from core.level.formulas import find_formulas

MOST_CHARACTERS = 3000
MOST_IN_A_LIST = 50
_SWALLOWED = {"\b": "b", "\f": "f", "\t": "t", "\r": "r", "\n": "n"}
_LATEX_AFTER_N = r"(?:abla|eq?|u|ot|otin|orm)\b"


class Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


def _whole_text(text: str) -> str:
    """JSON turns \\frac with one backslash into a form feed and "rac", without complaint."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"This is over the limit of {MOST_CHARACTERS:,} characters.")
    formulas = "".join([*text.split("$")[1:-1:2], *(f.latex for f in find_formulas(text))])
    found = re.search(r"[\b\f][a-z]*", text) or re.search(
        rf"[\t\r][a-z]+|\n{_LATEX_AFTER_N}", formulas
    )
    if found:
        command = _SWALLOWED[found[0][0]] + found[0][1:]
        raise ValueError(f"A backslash must be doubled in JSON: write \\\\{command}.")
    return text


def _usable_name(name: str) -> str:
    if not name.isidentifier() or unicodedata.normalize("NFKC", name) != name:
        raise ValueError(f"“{name}” cannot be a name. Use letters, digits and _, a letter first.")
    if keyword.iskeyword(name):
        raise ValueError(f"“{name}” has a meaning in expressions. Choose another name.")
    return name


def _as_expression(value: Any) -> Any:
    """A number, a list or true may stand where an expression is wanted."""
    if isinstance(value, list):
        return f"[{', '.join(str(_as_expression(entry)) for entry in value)}]"
    return repr(value) if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    if isinstance(value, list) and len(value) > MOST_IN_A_LIST:
        raise ValueError(f"This is over the limit of {MOST_IN_A_LIST} entries.")
    return [value] if isinstance(value, str) else value


def _as_label(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


Text = Annotated[str, AfterValidator(_whole_text)]
Name = Annotated[str, Field(max_length=64), AfterValidator(_usable_name)]
Id = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=64)]
Label = Annotated[
    str, Field(max_length=64), BeforeValidator(_as_label, json_schema_input_type=str | float)
]
Expression = Annotated[
    str, BeforeValidator(_as_expression, json_schema_input_type=str | float | bool | list[Any])
]
Expressions = Annotated[
    list[Expression], BeforeValidator(_as_list, json_schema_input_type=str | list[str])
]
Number = Annotated[float, Field(strict=True)]
Places = Annotated[int, Field(ge=0, le=10, strict=True)]
Role = Literal["query", "key", "value", "weight", "activation", "share"]


class Range(Part):
    low: Number = Field(alias="from", ge=-1e15, le=1e15)
    """The smallest value."""
    high: Number = Field(alias="to", ge=-1e15, le=1e15)
    """The largest value."""
    step: Number = Field(default=1, ge=1e-9)
    """The gap between one allowed value and the next."""

    @property
    def count(self) -> int:
        """How many values it allows."""
        return int((self.high - self.low) / self.step + 1e-9) + 1

    def model_post_init(self, _: Any) -> None:
        if self.low > self.high:
            raise ValueError("“from” is above “to”. Swap them.")
