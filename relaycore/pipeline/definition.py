"""Reads a pipeline file, and refuses one that could not run."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from relaycore.errors import ConfigError
from relaycore.hooks import Stage
from relaycore.inputs.files import choose_from, read_toml, shipped
from relaycore.settings import Settings

#: Which of the three pipelines an utterance goes through.
Occasion = Literal["spoken", "typed", "overheard"]

#: What the utterance itself gives.
_INPUTS: dict[Occasion, set[str]] = {"spoken": {"audio"}, "typed": {"words"}, "overheard": {"audio"}}
#: The fields that make up a reply, which no stage of the overheard pipeline may give.
_REPLIES = {"answer", "woven", "speech"}


class _Entry(BaseModel):
    stage: str
    timeout_s: float = Field(30, gt=0, allow_inf_nan=False)
    on_failure: Literal["abort", "continue"] = "abort"


@dataclass(frozen=True)
class PlannedStage:
    stage: Stage
    timeout_s: float
    on_failure: Literal["abort", "continue"]
    #: Its place in the pipeline file, such as `steps[2].stage`, for error messages.
    key: str = ""


#: The steps in order. The stages of one step run side by side.
Pipeline = list[list[PlannedStage]]


def load_pipeline(occasion: Occasion, settings: Settings, stages: Mapping[str, Stage]) -> Pipeline:
    key = f"{occasion}_pipeline"
    chosen: str = getattr(settings, key) or ("speech_to_speech" if settings.llm_audio_input else "spoken")
    built_in = {path.stem: path for path in shipped("pipelines").glob("*.toml")}
    path = settings.beside_its_source(key, chosen) if chosen.lower().endswith(".toml") else built_in.get(chosen.lower())
    if path is None:
        raise settings.error(key, f"there is no pipeline {chosen!r}. {choose_from(built_in)}, or give a .toml file")
    return read_pipeline(path, occasion, stages)


def read_pipeline(path: Path, occasion: Occasion, stages: Mapping[str, Stage]) -> Pipeline:
    document = read_toml(path)
    try:
        steps = _tables(_table(document, "", {"steps"}).get("steps"), "steps")
        pipeline = [[_planned(entry, key, stages) for key, entry in _entries(step, place)] for place, step in steps]
        _check_order(pipeline, occasion, stages)
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from error
    return pipeline


def _table(value: Any, key: str, allowed: set[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ConfigError(f'{key}: must be a table, such as {{ stage = "stt" }}')
    if unknown := value.keys() - allowed:
        raise ConfigError(f"{f'{key}.{min(unknown)}'.lstrip('.')}: no such key. {choose_from(allowed)}")
    return value


def _tables(value: Any, key: str) -> list[tuple[str, Any]]:
    if not isinstance(value, list) or not value:
        raise ConfigError(f"{key}: must list at least one stage")
    return [(f"{key}[{number}]", each) for number, each in enumerate(value, 1)]


def _entries(step: Any, key: str) -> list[tuple[str, Any]]:
    if "together" in _table(step, key, {"together", *_Entry.model_fields}):
        return _tables(_table(step, key, {"together"})["together"], f"{key}.together")
    return [(key, step)]


def _planned(value: Any, key: str, stages: Mapping[str, Stage]) -> PlannedStage:
    try:
        entry = _Entry.model_validate(_table(value, key, set(_Entry.model_fields)))
    except ValidationError as error:
        fault = error.errors()[0]
        raise ConfigError(f"{key}.{fault['loc'][0]}: {fault['msg']}") from error
    if entry.stage not in stages:
        raise ConfigError(f"{key}.stage: there is no stage {entry.stage!r}. {choose_from(stages)}")
    return PlannedStage(stages[entry.stage], entry.timeout_s, entry.on_failure, f"{key}.stage")


def _check_order(pipeline: Pipeline, occasion: Occasion, stages: Mapping[str, Stage]) -> None:
    given, ran = set(_INPUTS[occasion]), set()
    for number, step in enumerate(pipeline):
        for planned in step:
            stage = planned.stage
            if stage.name in ran:
                raise ConfigError(f"{planned.key}: {stage.name} is listed twice")
            ran.add(stage.name)
            if occasion == "overheard" and _REPLIES & set(stage.gives):
                silent = (name for name, each in stages.items() if not _REPLIES & set(each.gives))
                raise ConfigError(f"{planned.key}: overheard talk is never answered. {choose_from(silent)}")
            for need in sorted(set(stage.needs) - given):
                givers = (name for name, each in stages.items() if need in each.gives and need not in each.needs)
                raise ConfigError(
                    f"{planned.key}: {stage.name} needs {need} from an earlier step. {choose_from(givers)}"
                )
            for other in (each.stage for later in pipeline[number:] for each in later if each is not planned):
                if set(stage.follows) & set(other.gives) - set(other.needs):
                    raise ConfigError(f"{planned.key}: {stage.name} must be in a later step than {other.name}")
            for other in (each.stage for each in step if each is not planned):
                if shared := set(stage.gives) & set(other.gives):
                    raise ConfigError(
                        f"{planned.key}: {stage.name} and {other.name} both give {min(shared)} in one step"
                    )
        given |= {name for planned in step for name in planned.stage.gives}
