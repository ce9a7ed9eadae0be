"""Speech to text through transformers: Qwen3-ASR, or Whisper."""

from collections.abc import Sequence
from typing import Literal

from relay_gpu import hardware
from relaycore import Audio, Setup, Unavailable, with_names

# Fast talk is about six tokens a second. A decoder that passes this rate is repeating itself.
_TOKENS_PER_SECOND = 10
#: Whisper's window, and half of its context.
_WINDOW_S, _WHISPER_TOKENS = 30, 220


class Options(hardware.Options):
    model: str = "Qwen/Qwen3-ASR-1.7B-hf"
    """A Qwen3-ASR or multilingual Whisper model, on the hub or in a folder."""
    dtype: Literal["auto", "bfloat16", "float16", "float32"] = "auto"
    """`auto` is `bfloat16` on CUDA from Ampere on, `float16` on other GPUs, and `float32` on the CPU."""


class Recogniser:
    def __init__(self, setup: Setup[Options]) -> None:
        device, model = hardware.device(setup.options.device), hardware.weights(setup)
        dtype = hardware.precision(device) if setup.options.dtype == "auto" else setup.options.dtype
        import transformers

        classes = {"qwen3_asr": "Qwen3ASRForConditionalGeneration", "whisper": "WhisperForConditionalGeneration"}
        with hardware.loading(model):
            self._family = transformers.AutoConfig.from_pretrained(model).model_type
            if self._family not in classes:
                raise Unavailable(f"{model} is neither Qwen3-ASR nor Whisper, but {self._family}")
            self._processor = transformers.AutoProcessor.from_pretrained(model)
            self._model = getattr(transformers, classes[self._family]).from_pretrained(model, dtype=dtype).to(device)
        self._language = setup.language

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        most_tokens = 10 + round(_TOKENS_PER_SECOND * audio.seconds)
        if self._family == "whisper":
            return self._whisper(audio, min(most_tokens, _WHISPER_TOKENS))
        return with_names(lambda prompt: self._qwen(audio, prompt, most_tokens), names)

    def _qwen(self, audio: Audio, prompt: str | None, most_tokens: int) -> str:
        inputs = self._processor.apply_transcription_request(audio.samples, language=self._language, prompt=prompt)
        inputs = inputs.to(self._model.device, self._model.dtype)
        tokens = self._model.generate(**inputs, max_new_tokens=most_tokens, do_sample=False)
        new = tokens[0, inputs["input_ids"].shape[1] :]
        return str(self._processor.decode(new, return_format="transcription_only"))

    def _whisper(self, audio: Audio, most_tokens: int) -> str:
        is_long = audio.seconds > _WINDOW_S
        inputs = self._processor(
            audio.samples,
            sampling_rate=audio.rate,
            return_tensors="pt",
            return_attention_mask=True,
            truncation=not is_long,
            padding="longest" if is_long else "max_length",
        ).to(self._model.device, self._model.dtype)
        tokens = self._model.generate(
            **inputs, language=self._language, max_new_tokens=most_tokens, return_timestamps=is_long
        )
        return str(self._processor.decode(tokens[0], skip_special_tokens=True)).strip()
