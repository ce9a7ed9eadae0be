"""Makes the clips that `relaycore.testing` and `relay doctor` listen to."""

import soundfile

from benchmarks.speech import spoken
from relaycore.testing.recordings import SCRIPT, path_of

for name, (voice, words) in SCRIPT.items():
    speech = spoken(voice, words)
    soundfile.write(path_of(name), speech.samples, speech.rate, subtype="OPUS", format="OGG")
