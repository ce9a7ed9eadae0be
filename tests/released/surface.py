"""The public interfaces, one fact a line. `python -m tests.released.surface` adds the new ones to surface.txt."""

import dataclasses
import inspect
import re
import tempfile
from pathlib import Path

import anyio
import click

import relaycore
import relaycore.testing
from relaycore import hooks
from relaycore.cli import assembly, main
from relaycore.server.app import Site, build_app
from relaycore.server.mcp_tools import build_mcp, from_bearer
from relaycore.settings import Settings

RECORDED = Path(__file__).with_name("surface.txt")
#: The others belong to the built-in stages.
_TURN = {"household", "device", "now", "audio", "words", "overheard", "aloud", "speaker", "answer", "finished", "notes"}
_PROSE = {"description", "title", "$defs"}


def commands(command, path):
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{path} {name}")
        return
    yield f"command {path} requires {[each.name for each in command.params if each.required]}"
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield from (f"command {path} argument {place} {each.name}" for place, each in enumerate(arguments))
    for each in (each for each in command.params if isinstance(each, click.Option)):
        default = each.default if isinstance(each.default, str | int | float) else None
        yield from (f"command {path} {flag} {each.type.name} = {default}" for flag in each.opts)
        yield from (f"command {path} {each.opts[0]} may be {choice}" for choice in getattr(each.type, "choices", ()))


def schema(node, path, root, is_input):
    """An input may not come to require more, and an output may not come to promise less."""
    if "$ref" in node:
        node = root["$defs"][node["$ref"].rpartition("/")[2]]
    if is_input and "properties" in node:
        yield f"{path} requires {sorted(node.get('required', []))}"
    for key, value in node.items():
        if key == "properties":
            for name, each in value.items():
                yield from schema(each, f"{path}.{name}", root, is_input)
        elif key in ("items", "anyOf"):
            for each in value if key == "anyOf" else [value]:
                yield from schema(each, f"{path}[]" if key == "items" else path, root, is_input)
        elif key == "enum" or (key == "required" and not is_input):
            yield from (f"{path} {key} {each}" for each in value)
        elif key not in {*_PROSE, "required"}:
            yield f"{path} {key} {value}"


def parameters(function, path):
    found = [each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")]
    yield f"python {path} requires {[each.name for each in found if each.default is each.empty]}"
    for place, each in enumerate(found):
        yield f"python {path}({each.name}{'' if each.kind is each.KEYWORD_ONLY else f' at {place}'})"


def python(thing, path):
    yield f"python {path}"
    if inspect.isfunction(thing) or (
        dataclasses.is_dataclass(thing) and thing not in (relaycore.Turn, relaycore.Calibration)
    ):
        yield from parameters(thing, path)
    if thing is relaycore.Turn:
        yield from (f"python {path}.{each.name}" for each in dataclasses.fields(thing) if each.name in _TURN)
    for name, member in vars(thing).items() if inspect.isclass(thing) else ():
        is_public = name == "load" if thing is relaycore.Calibration else not re.match("_|test_", name)
        if is_public and isinstance(member, property):
            yield f"python {path}.{name}"
        elif is_public and inspect.isroutine(member):
            yield from parameters(getattr(thing, name), f"{path}.{name}")


def facts(folder):
    yield from commands(main, "relay")
    yield from (f"setting {name}" for name in Settings.model_fields)
    for module in (relaycore, relaycore.testing):
        for name in module.__all__:
            yield from python(getattr(module, name), f"{module.__name__}.{name}")
    yield from (f"hook {name}" for name in vars(hooks.Hooks) if name.startswith("relay_"))
    settings = assembly.configure(profile="demo", data_dir=folder)
    with assembly.open_homes(settings, throwaway=True) as homes:
        host, mcp = assembly.build_host(settings, homes), build_mcp(homes, from_bearer)
        for provider in host.plugins.providers.values():
            yield f"provider {provider.kind} {provider.name}"
            yield from (f"setting options.{provider.table}.{name}" for name in provider.options.model_fields)
        for route in build_app(host, Site("127.0.0.1", "http://127.0.0.1", "home"))._app.routes:
            yield from (f"route {method} {route.path}" for method in getattr(route, "methods", None) or ["*"])
        yield from (f"metric {family.name}" for family in host.metrics.registry.collect() if "relay" in family.name)
        yield from (f"card {each.uri}" for each in anyio.run(mcp.list_resources))
        for tool in anyio.run(mcp.list_tools):
            yield from schema(tool.input_schema, f"tool {tool.name} takes", tool.input_schema, is_input=True)
            gives = tool.output_schema
            # Many tools give the same, and it is written out once.
            yield f"tool {tool.name} gives {gives['title']}"
            yield from schema(gives, f"result {gives['title']}", gives, is_input=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        known = RECORDED.read_text().splitlines() if RECORDED.exists() else []
        RECORDED.write_text("".join(f"{line}\n" for line in sorted({*known, *facts(Path(scratch))})))
