"""Rating schemes: the questions, their categories, and when each is asked. The built-in ones are TOML files here."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import polars as pl
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from data.errors import InputError
from data.spelling import spelling_key

MOST_CATEGORIES = 200
BUILT_IN = {path.stem: path for path in Path(__file__).parent.glob("*.toml")}

Name = Annotated[str, Field(min_length=1)]
Names = Annotated[list[Name], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)


def _refuse_repeats(names: tuple[str, ...], what: str) -> None:
    keys = [spelling_key(name) for name in names]
    if repeated := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise ValueError(f"the {what} '{repeated[0]}' is listed twice")


class Category(_Strict):
    name: Name
    definition: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str | int | float) else value


class Feature(_Strict):
    """A question. It is asked when each feature in `asked_if` was given one of the categories listed for it."""

    name: Name
    question: str = ""
    categories: Annotated[list[Category], Field(min_length=1, max_length=MOST_CATEGORIES)]
    ordered: bool = False
    asked_if: dict[str, Names] = {}
    comment_column: Name | None = None

    @property
    def category_names(self) -> tuple[str, ...]:
        return tuple(category.name for category in self.categories)

    @model_validator(mode="after")
    def _check(self) -> Self:
        _refuse_repeats(self.category_names, "category")
        return self


class Scheme(_Strict):
    """`name` is None for a scheme that was inferred from files, which later files may extend."""

    name: Name | None = None
    not_asked: Name | None = None
    features: Annotated[list[Feature], Field(min_length=1)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        _refuse_repeats(tuple(feature.name for feature in self.features), "feature")
        known = {feature.name: feature.category_names for feature in self.features}
        for feature, on_feature, category in self.conditions().iter_rows():
            if category not in known.get(on_feature, ()):
                raise ValueError(
                    f"{feature} is asked if {on_feature} is '{category}', but the scheme has no such answer"
                )
        for name, categories in known.items():
            if self.not_asked and spelling_key(self.not_asked) in map(spelling_key, categories):
                raise ValueError(f"'{self.not_asked}' means not asked, so it cannot be a category of {name}")
        self.asking_order()
        return self

    def conditions(self) -> pl.DataFrame:
        rows = [
            (feature.name, on_feature, category)
            for feature in self.features
            for on_feature, categories in feature.asked_if.items()
            for category in categories
        ]
        return pl.DataFrame(rows, dict.fromkeys(["feature", "on_feature", "category"], pl.String), orient="row")

    def asking_order(self) -> list[Feature]:
        """The features in the scheme's order, except that each comes after those that it depends on."""
        placed: dict[str, Feature] = {}
        while waiting := [feature for feature in self.features if feature.name not in placed]:
            ready = next((feature for feature in waiting if feature.asked_if.keys() <= placed.keys()), None)
            if ready is None:
                raise ValueError(f"the conditions of {', '.join(feature.name for feature in waiting)} form a circle")
            placed[ready.name] = ready
        return list(placed.values())


def build_scheme(fields: Mapping[str, Any], origin: str) -> Scheme:
    """A scheme from its fields. All its faults are reported together, as those of `origin`."""
    try:
        return Scheme.model_validate(fields)
    except ValidationError as error:
        lines = [f"{origin} is not a valid scheme:"]
        for fault in error.errors():
            place = " ".join(str(part + 1) if isinstance(part, int) else part for part in fault["loc"])
            lines.append(f"  {place or 'scheme'}: {fault['msg'].removeprefix('Value error, ')}")
        raise InputError("\n".join(lines)) from error


def parse_scheme(name: str, content: bytes) -> Scheme:
    """A scheme from the bytes of the TOML file `name`."""
    try:
        fields = tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{name} is not valid TOML in UTF-8: {error}") from error
    return build_scheme({"name": Path(name).stem} | fields, name)


def to_toml(scheme: Scheme) -> str:
    import tomli_w

    return tomli_w.dumps(scheme.model_dump(exclude_defaults=True))


def read_scheme(name: str) -> Scheme:
    """A built-in scheme by its name, or a TOML file by its path."""
    path = BUILT_IN.get(name.lower(), Path(name))
    if not path.is_file():
        raise InputError(f"There is no scheme '{name}'. Give a TOML file, or one of: {', '.join(BUILT_IN)}.")
    return parse_scheme(path.name, path.read_bytes())
