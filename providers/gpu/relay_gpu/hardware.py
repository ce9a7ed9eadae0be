"""Which device a model runs on, in what precision, and where its weights are."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints

from relaycore import Setup, Unavailable, require_modules


class Options(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, str_strip_whitespace=True)

    device: Annotated[str, StringConstraints(to_lower=True, pattern=r"(?i)^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    """`cuda`, `cuda:N`, `mps` or `cpu`. `auto` takes a GPU, and never the CPU, where an answer would take minutes."""


def check(package: str) -> Callable[[Setup[Any]], str | None]:
    """Make a provider's `check`. It does not look for the GPU, since importing torch takes seconds."""

    def check_installed(setup: Setup[Any]) -> str | None:
        install = '`scripts/install gpu`, or `pip install ".[gpu]"` in the checkout, on a machine with a GPU'
        require_modules("torch", package, install=install)
        from huggingface_hub import try_to_load_from_cache

        model = weights(setup)
        is_on_disk = Path(model).is_dir() or isinstance(try_to_load_from_cache(model, "config.json"), str)
        return None if is_on_disk else "not downloaded yet. `relay models pull` fetches it if the profile selects it"

    return check_installed


def weights(setup: Setup[Any]) -> str:
    """The model's local folder if there is one, or else its name on the Hugging Face hub."""
    model: str = setup.options.model
    folders = [Path(model).expanduser(), *([setup.local_models / Path(model).name] if setup.local_models else [])]
    return next((str(folder) for folder in folders if folder.is_dir()), model)


def device(wanted: str) -> str:
    import torch

    has = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if wanted == "cpu" or has.get(wanted.partition(":")[0]):
        return wanted
    if wanted == "auto" and any(has.values()):
        return "cuda" if has["cuda"] else "mps"
    raise Unavailable(
        f"torch finds no {'' if wanted == 'auto' else f'{wanted} '}GPU. Check the driver and torch's build, "
        "use a GPU box elsewhere (docs/models.md), or set the option device to cpu"
    )


def precision(on: str) -> str:
    """The dtype for a device. Before Ampere, bfloat16 is only emulated, and on a CPU half precision is slower."""
    import torch

    if on.startswith("cuda"):
        return "bfloat16" if torch.cuda.get_device_capability(on)[0] >= 8 else "float16"
    return "float16" if on == "mps" else "float32"


@contextmanager
def loading(model: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "Check the option model, or put its files in a folder of that name under FR_LOCAL_MODELS"
        raise Unavailable(f"could not load {model} ({type(error.__cause__ or error).__name__}). {advice}") from error
