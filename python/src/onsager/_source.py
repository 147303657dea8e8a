"""A program's text and its place, from a function, a file, an example's name or the text itself."""

import ast
import inspect
import linecache
import numbers
import os
import re
import textwrap
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._errors import ProgramError


@dataclass(frozen=True)
class Source:
    name: str
    # The fields of a request's `program`.
    program: dict[str, Any]
    # The file whose lines the engine's messages count.
    filename: str | None = None
    # A function's arguments in order, and those of them that are data.
    arguments: tuple[str, ...] = ()
    data: tuple[str, ...] = field(default=())


def read(program: str | os.PathLike[str] | Callable[..., object]) -> Source:
    if callable(program):
        return _from_function(program)
    if isinstance(program, os.PathLike) or os.path.isfile(program) or re.fullmatch(r"[^\n(]*[./][^\n(]*", program):
        path = Path(program).absolute()
        text = path.read_bytes().decode(errors="replace")
        return Source(path.name, {"text": text, "directory": str(path.parent)}, str(path))
    if re.fullmatch(r"[\w-]+", program):
        return Source(program, {"example": program})
    text = textwrap.dedent(program)
    filename = f"<onsager program {zlib.crc32(text.encode(errors='replace')):08x}>"
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    return Source("program", {"text": text}, filename)


def _from_function(function: Callable[..., object]) -> Source:
    function = inspect.unwrap(function)
    name = getattr(function, "__name__", "program")
    try:
        lines, first = inspect.getsourcelines(function)
        # Under an `if`, the text parses at any indentation.
        nested = lines[0][0].isspace()
        top = ast.parse("if 1:\n" * nested + "".join(lines)).body[0]
        definition = top.body[0] if isinstance(top, ast.If) else top
    except (OSError, TypeError, SyntaxError) as error:
        raise ProgramError(f"Python has no text for {name}; define it in a file or a cell, or pass a string") from error
    if not isinstance(definition, ast.FunctionDef) or definition.name != name:
        raise ProgramError("a model is a function written with def, a file, an example's name or program text")
    start = definition.body[0]
    row, indent = start.lineno - 1 - nested, start.col_offset
    body = [lines[row].encode()[indent:].decode()] + [re.sub(rf"^[ \t]{{0,{indent}}}", "", x) for x in lines[row + 1 :]]
    defaults, data = {}, []
    for argument in inspect.signature(function).parameters.values():
        if argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD):
            raise ProgramError(f"{name} must name each of its arguments, and cannot take {argument}")
        if argument.default is argument.empty:
            data.append(argument.name)
        elif isinstance(argument.default, numbers.Real):
            defaults[argument.name] = repr(float(argument.default)).replace("inf", "Infinity").replace("nan", "NaN")
        else:
            raise ProgramError(f"the default of {argument.name} must be a number; an argument without one is data")
    program = {"text": "".join(body), "line": first + row, "indent": indent, "parameters": defaults}
    return Source(name, program, inspect.getfile(function), tuple(inspect.signature(function).parameters), tuple(data))
