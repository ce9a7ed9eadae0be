// Plays one reply at a time. `play` and `readAloud` resolve to true only if the reply ran to its end.

let context = null;
let cutShort = () => {};

// Call from a tap or a key press: browsers allow sound only after one.
export function interrupt() {
  context = context || new (window.AudioContext || window.webkitAudioContext)();
  context.resume();
  cutShort();
}

export function play(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Promise((resolve) => {
    const source = context.createBufferSource();
    let wanted = true;
    cutShort = () => {
      wanted = false;
      source.disconnect();
      resolve(false);
    };
    source.onended = () => resolve(true);
    source.connect(context.destination);
    const start = (buffer) => {
      source.buffer = buffer;
      if (wanted) source.start();
    };
    context.decodeAudioData(bytes.buffer, start, () => resolve(false));
  });
}

export function readAloud(text) {
  return new Promise((resolve) => {
    if (!window.speechSynthesis) return resolve(false);
    const utterance = new SpeechSynthesisUtterance(text);
    cutShort = () => {
      resolve(false);
      speechSynthesis.cancel();
    };
    utterance.onend = () => resolve(true);
    utterance.onerror = () => resolve(false);
    speechSynthesis.speak(utterance);
  });
}
