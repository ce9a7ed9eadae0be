"""The gpu profile's providers, which run large models in this process."""

from relay_gpu import recogniser, voxcpm_tts
from relay_gpu.hardware import check
from relaycore import Provider, hookimpl


@hookimpl
def relay_providers() -> list[Provider]:
    return [
        Provider("stt", "transformers", recogniser.Recogniser, check=check("transformers"), options=recogniser.Options),
        Provider("tts", "voxcpm", voxcpm_tts.VoxCPM, check=check("voxcpm"), options=voxcpm_tts.Options),
    ]
