"""Talking to a page, with no sound lost.

Chromium's fake microphone drops sound on a busy machine, and a real recogniser then hears other words. So this plays
into the page's own audio graph, which is late on such a machine but misses nothing. The browser's echo cancellation
and gain control are passed by.
"""

import base64

from relaycore import Audio

#: Put it before `HURRY`, which would speed the talk up too. `window.stream` is what the page was given.
MICROPHONE = """
const startSound = AudioBufferSourceNode.prototype.start, input = Promise.withResolvers();
navigator.mediaDevices.getUserMedia = async () =>
    (window.stream = new AudioContext().createMediaStreamDestination().stream);
AudioContext.prototype.createMediaStreamSource = function () {
    const source = new GainNode(this), quiet = new ConstantSourceNode(this, { offset: 0 });
    quiet.connect(source);
    quiet.start();
    input.resolve(source);
    return source;
};
window.hear = async (base64) => {
    const source = await input.promise, { context } = source;
    const buffer = await context.decodeAudioData(Uint8Array.from(atob(base64), (each) => each.charCodeAt(0)).buffer);
    const sound = new AudioBufferSourceNode(context, { buffer });
    sound.connect(source);
    startSound.call(sound);
    await new Promise((resolve) => (sound.onended = resolve));
};
"""


def talk(page, *sounds):
    """Waits for the page to open its microphone, which it may do once. Returns when the sounds have ended."""
    page.evaluate("hear", base64.b64encode(Audio.join(sounds).to_wav()).decode())
