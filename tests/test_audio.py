import io
import struct

import av
import numpy as np
import pytest
import soundfile

from relaycore import Audio, BadInput
from relaycore.audio import PcmStream, decode
from relaycore.errors import TooLarge
from relaycore.inputs import limits


def tone(rate=16_000, seconds=1.0):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)).astype(np.float32)


def wav(samples, rate=16_000, subtype="PCM_16"):
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, subtype, format="WAV")
    return buffer.getvalue()


def encoded(container, codec, options=None, seconds=1.0):
    buffer = io.BytesIO()
    with av.open(buffer, "w", container, options=options) as file:
        stream = file.add_stream(codec, 48_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(tone(48_000, seconds)[None], "flt", "mono")
        frame.rate, frame.pts = 48_000, 0
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()


def assert_is_the_tone(data):
    audio = decode(io.BytesIO(data))
    assert audio.rate == 16_000
    assert audio.seconds == pytest.approx(1, abs=0.06)
    assert np.abs(np.fft.rfft(audio.samples)).argmax() / audio.seconds == pytest.approx(440, abs=2)
    assert audio.samples.std() == pytest.approx(0.354, abs=0.03)


@pytest.mark.parametrize("rate", [8_000, 11_025, 44_100, 192_000])
@pytest.mark.parametrize("subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW"])
def test_wav_of_any_rate_and_depth(rate, subtype):
    assert_is_the_tone(wav(tone(rate), rate, subtype))


@pytest.mark.parametrize("channels", [2, 3, 6, 8, 11, 16])
def test_wav_of_any_channel_count(channels):
    assert_is_the_tone(wav(np.tile(tone(48_000)[:, None], channels), 48_000))


@pytest.mark.parametrize("placeholder", [0, 0x7FFFFFFF, 0xFFFFFFFF])
def test_streamed_wav_with_a_placeholder_length(placeholder):
    data, length = wav(tone()), struct.pack("<I", placeholder)
    assert_is_the_tone(data[:4] + length + data[8:40] + length + data[44:])


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("webm", "libopus", {"live": "1"}),
        ("ogg", "libopus", None),
        ("mp4", "aac", None),
        ("mp4", "aac", {"movflags": "frag_keyframe+empty_moov"}),
        ("mp3", "mp3", None),
        ("flac", "flac", None),
    ],
)
def test_what_browsers_and_phones_record(container, codec, options):
    assert_is_the_tone(encoded(container, codec, options))


def test_our_own_wav():
    assert_is_the_tone(Audio(tone(22_050), 22_050).to_wav())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (b"not audio at all" * 50, "damaged"),
        (wav(tone())[:30], "damaged"),
        (wav(tone(seconds=0)), "no samples|damaged"),
        (wav(tone() * np.nan, subtype="FLOAT"), "not numbers"),
        (b"ffconcat version 1.0\nfile 'other.wav'\n", "damaged"),
    ],
    ids=["empty", "text", "cut short", "no samples", "nan", "playlist"],
)
def test_bad_audio_names_its_cause(data, cause, tmp_path):
    (tmp_path / "other.wav").write_bytes(wav(tone()))
    with pytest.raises(BadInput, match=cause):
        decode(io.BytesIO(data))


def test_long_audio_is_refused_before_it_is_all_read():
    assert decode(io.BytesIO(wav(tone(seconds=limits.AUDIO_SECONDS)))).seconds == limits.AUDIO_SECONDS
    file = io.BytesIO(wav(tone(8_000, 600), 8_000))
    with pytest.raises(TooLarge, match="60 seconds"):
        decode(file)
    assert file.tell() < len(file.getvalue()) / 2


@pytest.mark.parametrize("gains", [(1, -1), (-0.8, 1), (1, -1, 1, -1)])
def test_channels_that_would_cancel_are_heard(gains):
    channels = np.outer(tone(), gains)
    microphone = PcmStream(16_000, channels=len(gains))
    streamed = Audio.join(
        [microphone.decode((part * 32767).astype("<i2").tobytes()) for part in np.split(channels, 10)]
    )
    for heard in (decode(io.BytesIO(wav(channels))), streamed):
        assert np.abs(heard.samples) == pytest.approx(np.abs(tone()) * np.abs(gains).mean(), abs=1e-3)
