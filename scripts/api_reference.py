"""Makes docs/api.md from the signatures, docstrings and `#:` comments of all that the public modules export.

The source marks what is left out:

- a field or method whose own text says "not part of the plugin API";
- every field after a plain `#` comment that says so;
- all but NAME, in a class whose docstring says "Only `NAME` is part of the plugin API".
"""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import takewhile
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs/api.md"
PUBLIC_MODULES = ("relaycore", "relaycore.testing")

_INTRODUCTION = """# Plugin API

<!-- Made by `python -m scripts.reference`. To change it, change the docstrings and `#:` comments in the source. -->

This page lists all that a plugin may import: the names in `relaycore`, and the test base classes in
`relaycore.testing`. Every other module is private. For a walk-through, start with [plugins](plugins.md) or
[skills](skills.md).

This is a whole plugin. With an entry point in the group `relay.providers`, `FR_LLM=sentences,bins` selects it.

```python
from relaycore import Prompt
from relaycore import Provider
from relaycore import hookimpl


class Bins:
    def respond(self, prompt: Prompt) -> str | None:
        return "The bins go out on Tuesday." if "bins" in prompt.words else None


@hookimpl
def relay_providers() -> list[Provider]:
    return [Provider("llm", "bins", lambda setup: Bins())]
```
"""
_PRIVATE = "not part of the plugin api"
_ONLY = re.compile(r"Only `(\w+)` is part of the plugin API")
_EMPTY = {"dict": "{}", "list": "[]", "tuple": "()"}

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Definition:
    """A class, function, field or variable, where it stands in the source."""

    module: str
    name: str
    node: ast.stmt

    @property
    def text(self) -> str:
        """Its docstring, or the `#:` comment above it."""
        if isinstance(self.node, ast.ClassDef | Function):
            return ast.get_docstring(self.node) or ""
        return " ".join(line[2:].strip() for line in self.comments if line.startswith("#:"))

    @property
    def comments(self) -> list[str]:
        above = reversed(_source(self.module).splitlines()[: self.node.lineno - 1])
        return [*takewhile(lambda line: line.startswith("#"), map(str.strip, above))][::-1]

    @property
    def is_test(self) -> bool:
        return isinstance(self.node, Function) and self.name.startswith("test_")

    def bases(self) -> list["Definition"]:
        """The classes of this project that it inherits from, the nearest first."""
        names = [ast.unparse(each).partition("[")[0] for each in getattr(self.node, "bases", [])]
        return [each for name in names if (base := _find(self.module, name)) for each in (base, *base.bases())]

    def members(self) -> Iterator["Definition"]:
        """The fields and methods that a class itself defines, and that are part of the plugin API."""
        only, are_fields_private = _ONLY.search(_one_line(self.text)), False
        for each in _defined(self.module, self.node.body if isinstance(self.node, ast.ClassDef) else []):
            is_method = isinstance(each.node, Function)
            are_fields_private |= _says_private(" ".join(line[1:] for line in each.comments if line[:2] != "#:"))
            is_operator = is_method and each.name.endswith("__") and not each.name.endswith("init__")
            if (each.name.startswith("_") and not is_operator) or (only and each.name != only[1]):
                continue
            if not _says_private(each.text) and (is_method or not are_fields_private):
                yield each


def exported(module: str) -> list[Definition]:
    """All that is in the module's `__all__`, after any private base classes, in the order of the source."""
    found = [_require(module, name) for name in import_module(module).__all__]
    shared = {base for each in found for base in each.bases() if base.name.startswith("_")}
    return sorted({*found, *shared}, key=lambda each: (each.module, each.node.lineno))


def undocumented(definition: Definition) -> list[str]:
    """What lacks documentation. A test's name will do, and so will the text of a member that is overridden."""
    inherited = {each.name for base in definition.bases() for each in base.members() if each.text}
    bare = [each for each in definition.members() if not (each.text or each.is_test or each.name in inherited)]
    return [definition.name] * (not definition.text) + [f"{definition.name}.{each.name}" for each in bare]


def page() -> str:
    modules = {module: exported(module) for module in PUBLIC_MODULES}
    everything = [each for definitions in modules.values() for each in definitions]
    hooks = _require("relaycore.hooks", "Hooks")
    blocks = [_INTRODUCTION.strip(), "\n".join(_index(everything))]
    blocks += ["## Hooks", hooks.text, "\n".join(map(_item, hooks.members()))]
    for module, definitions in modules.items():
        blocks += [f"## `{module}`", *(block for each in definitions for block in _entry(each, definitions))]
    blocks += ["## Names in signatures", "These are not exported.", "\n".join(map(_item, _aliases(everything)))]
    return "\n\n".join(filter(None, blocks)) + "\n"


@cache
def _source(module: str) -> str:
    return Path(import_module(module).__file__ or "").read_text("utf-8")


@cache
def _tree(module: str) -> ast.Module:
    return ast.parse(_source(module))


def _defined(module: str, body: list[ast.stmt]) -> Iterator[Definition]:
    for node in body:
        match node:
            case (
                ast.ClassDef(name=name)
                | ast.FunctionDef(name=name)
                | ast.AsyncFunctionDef(name=name)
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.Assign(targets=[ast.Name(id=name)])
            ):
                yield Definition(module, name, node)


def _find(module: str, name: str) -> Definition | None:
    """Follow imports to where a name is defined. None if that is outside this project."""
    for node in _tree(module).body:
        if isinstance(node, ast.ImportFrom) and node.module and node.module.partition(".")[0] == "relaycore":
            for alias in node.names:
                if (alias.asname or alias.name) == name:
                    return _find(node.module, alias.name)
    return next((each for each in _defined(module, _tree(module).body) if each.name == name), None)


def _require(module: str, name: str) -> Definition:
    found = _find(module, name)
    assert found, f"{module}.{name} is not defined in this project's source"
    return found


def _says_private(text: str) -> bool:
    return _PRIVATE in _one_line(text).lower()


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _index(definitions: list[Definition]) -> Iterator[str]:
    """A row for each source file, which the first sentence of its docstring describes."""
    yield "| Names | Subject |\n|---|---|"
    for module in dict.fromkeys(each.module for each in definitions):
        names = [each.name for each in definitions if each.module == module and not each.name.startswith("_")]
        links = ", ".join(f"[`{name}`](#{_anchor(name, definitions)})" for name in names)
        yield f"| {links} | {_one_line(ast.get_docstring(_tree(module)) or '').partition('. ')[0].rstrip('.')} |"


def _anchor(name: str, definitions: list[Definition]) -> str:
    """Headings that differ only in case, as `tool` and `Tool` do, are numbered from the second on."""
    place = [each.name for each in definitions if each.name.lower() == name.lower()].index(name)
    return f"{name.lower()}-{place}" if place else name.lower()


def _entry(definition: Definition, among: list[Definition]) -> Iterator[str]:
    node, members = definition.node, list(definition.members())
    if definition.name.startswith("_"):
        yield "### Shared by " + ", ".join(f"`{each.name}`" for each in among if definition in each.bases())
    else:
        yield f"### `{definition.name}`"
    if isinstance(node, Function):
        yield f"`{_signature(definition)}`"
        yield from _paragraphs(definition.text, [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)])
    else:
        notes = _class_notes(definition, node) if isinstance(node, ast.ClassDef) else ()
        yield from _paragraphs(" ".join([*notes, definition.text]), [])
    yield "\n".join(_item(each) for each in members if not each.is_test)
    if tests := [each for each in members if each.is_test]:
        yield "It checks that:"
        yield "\n".join(
            f"- {each.name.removeprefix('test_').replace('_', ' ').capitalize()}. {_one_line(each.text)}".rstrip()
            for each in tests
        )


def _class_notes(definition: Definition, node: ast.ClassDef) -> Iterator[str]:
    """What sort of class it is, and how one is made."""
    body = {each.name: each for each in _defined(definition.module, node.body)}
    fields = [each.name for each in definition.members() if isinstance(each.node, ast.AnnAssign)]
    if any(ast.unparse(each).startswith("Protocol") for each in node.bases):
        yield "*Protocol.*"
    if (bases := definition.bases()) and not bases[0].name.startswith("_"):
        yield f"*Subclass of `{bases[0].name}`.*"
    if fields and any(ast.unparse(each).startswith("dataclass") for each in node.decorator_list):
        by_keyword = [name for name in fields if "_" in body and body[name].node.lineno > body["_"].node.lineno]
        yield f"*Dataclass, keyword-only from `{by_keyword[0]}` on.*" if by_keyword else "*Dataclass.*"
    if "__init__" in body:
        yield f"`{_signature(body['__init__']).replace('__init__', definition.name).removesuffix(' -> None')}`."


def _paragraphs(text: str, parameters: list[str]) -> Iterator[str]:
    """Lines that begin with a parameter's name and a colon become a list."""
    for paragraph in text.split("\n\n"):
        prose, *named = re.split(rf"^({'|'.join(parameters) or '(?!)'}): ", paragraph, flags=re.MULTILINE)
        yield _one_line(prose)
        yield "\n".join(f"- `{name}`: {_one_line(said)}" for name, said in zip(named[::2], named[1::2], strict=True))


def _item(definition: Definition) -> str:
    return f"- `{_signature(definition)}`" + (f": {_one_line(definition.text)}" if definition.text else "")


def _signature(definition: Definition) -> str:
    node, name = definition.node, definition.name
    if isinstance(node, Function):
        decorators, returns = set(map(ast.unparse, node.decorator_list)), _annotation(node.returns)
        if decorators & {"property", "cached_property"}:
            return f"{name}: {returns}"
        arguments = copy.deepcopy(node.args)
        for each in ast.walk(arguments):
            if isinstance(each, ast.arg) and each.annotation:
                each.annotation = ast.Name(_annotation(each.annotation))
        listed = re.sub(r"^(self|cls)\b(, /)?(, )?", "", ast.unparse(arguments)).replace("=", " = ").replace("'", '"')
        sort = "async " * isinstance(node, ast.AsyncFunctionDef)
        sort += "classmethod " * bool(decorators & {"classmethod", "staticmethod"})
        return f"{sort}{name}({listed}) -> {returns}"
    assert isinstance(node, ast.Assign | ast.AnnAssign)
    typed = f"{name}: {_annotation(node.annotation)}" if isinstance(node, ast.AnnAssign) else name
    return f"{typed} = {default}" if (default := _default(node.value)) else typed


def _annotation(node: ast.expr | None) -> str:
    is_quoted = isinstance(node, ast.Constant) and isinstance(node.value, str)
    text = ast.unparse(node).replace("'", '"') if node else "None"
    return text[1:-1] if is_quoted else re.sub(r"^ClassVar\[(.*)\]$", r"\1", text)


def _default(value: ast.expr | None) -> str:
    if isinstance(value, ast.Call) and ast.unparse(value.func) == "field":
        given = {each.arg: each.value for each in value.keywords}
        if factory := given.get("default_factory"):
            return _EMPTY.get(ast.unparse(factory), f"{ast.unparse(factory)}()")
        value = given.get("default")
    return ast.unparse(value).replace("'", '"') if value else ""


def _aliases(definitions: list[Definition]) -> list[Definition]:
    """The type aliases and constants that the signatures use, and those that these use in turn."""
    found: list[Definition] = []
    waiting = [part for each in definitions for part in ([each] if isinstance(each.node, Function) else each.members())]
    while waiting:
        user = waiting.pop()
        for name in re.findall(r"\b[A-Z]\w+", _signature(user)):
            used = _find(user.module, name)
            is_alias = used and isinstance(used.node, ast.Assign) and "TypeVar(" not in _signature(used)
            if used and is_alias and used not in found:
                found.append(used)
                waiting.append(used)
    return sorted(found, key=lambda each: each.name.lower())
