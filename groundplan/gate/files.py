"""Reading the files that people and agents write. A mistake is bad input, and names its field."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct

from groundplan.model.errors import InputError
from groundplan.model.limits import MAX_GATE_FILE_BYTES
from groundplan.model.slips import explained
from groundplan.repository.commit_files import CommitFiles

T = TypeVar("T")

Text = Annotated[str, Meta(pattern=r"\S")]

_BLANK = re.escape("matching regex '\\\\S'")


class Shape(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class File(NamedTuple):
    name: str  # As messages show it.
    content: bytes


def read_file(path: Path, name: str | None = None, limit: int = MAX_GATE_FILE_BYTES) -> File:
    name = name or str(path)
    try:
        with path.open("rb") as file:
            # A pipe has no size until it is read.
            if path.stat().st_size > limit or len(content := file.read(limit + 1)) > limit:
                raise too_large(name, limit)
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None
    return File(name, content)


def stored_file(files: CommitFiles, path: str) -> File | None:
    if path not in files.versions:
        return None
    if not files.versions[path].is_file:
        raise InputError(f"{path}: it is a link or a submodule, and must be a regular file")
    content = files.read([path], MAX_GATE_FILE_BYTES).get(path)
    if content is None:
        raise too_large(path)
    return File(path, content)


def write_new(path: Path, content: bytes) -> None:
    """A file that exists is left alone, and one that cannot be written whole is not left behind."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            try:
                file.write(content)
                file.flush()
            except BaseException:
                path.unlink()
                raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}") from None


def too_large(name: str, limit: int = MAX_GATE_FILE_BYTES) -> InputError:
    return InputError(f"{name}: it is larger than the limit of {limit >> 20} MiB")


def from_json(file: File, shape: type[T]) -> T:
    parse = partial(json.loads, object_pairs_hook=_without_repeats, parse_float=_number)
    return converted(file.name, _parsed(file, "JSON", parse), shape)


def from_toml(file: File, shape: type[T]) -> T:
    return converted(file.name, _parsed(file, "TOML", tomllib.loads), shape)


def converted(name: str, values: object, shape: type[T]) -> T:
    try:
        # JSON can spell half of a surrogate pair, which could be neither printed nor stored.
        msgspec.json.encode(values)
        return msgspec.convert(values, shape)
    except (UnicodeEncodeError, RecursionError):
        raise InputError(f"{name}: it holds text that is not Unicode, or is nested too deeply") from None
    except msgspec.ValidationError as error:
        problem, _, field = re.sub(_BLANK, "that is not blank", str(error)).partition(" - at `$")
        field, problem = field.strip(".`"), problem[:300]
        if problem.startswith("Invalid enum value") and (choices := _choices(shape, field)):
            problem += f"; give one of {', '.join(choices)}"
        raise InputError(": ".join(filter(None, (name, field, problem)))) from None


def _choices(shape: type, field: str) -> list[str]:
    """The values that a field such as `findings[0].severity` may have."""
    from msgspec import inspect

    kind = inspect.type_info(shape)
    for step in re.findall(r"\w+", field):
        if isinstance(kind, inspect.CollectionType):
            kind = kind.item_type
        elif isinstance(kind, inspect.StructType):
            kind = next(each.type for each in kind.fields if each.encode_name == step)
    return list(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else []


def refuse_repeats(field: str, values: Iterable[Hashable]) -> None:
    for value, times in Counter(values).items():
        if times > 1:
            raise ValueError(f"`{field}` has {value!r} more than once")


def _parsed(file: File, language: str, parse: Callable[[str], object]) -> object:
    try:
        return parse(text := file.content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{file.name}: it is not UTF-8; save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{file.name}: its values are nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{file.name}: it is not valid {language}: {explained(str(error), text)}") from None


def _number(text: str) -> float:
    """To JSON Schema, 1.0 is an integer."""
    return int(value) if (value := float(text)).is_integer() else value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Readers disagree on which of two values stands, so a person could see one and the gate the other."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        refuse_repeats("an object", (name for name, _ in pairs))
    return fields
