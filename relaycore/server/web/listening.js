// Two ways to take in one utterance. Each returns a function that stops and gives a request's body, or null.

export async function record() {
  if (!navigator.mediaDevices) {
    throw new Error("A browser allows the microphone only on localhost or over HTTPS. You can still type.");
  }
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
    throw new Error("The microphone is missing or was refused. You can still type.");
  });
  const recorder = new MediaRecorder(stream);
  const chunks = [];
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  recorder.ondataavailable = (event) => chunks.push(event.data);
  recorder.start();
  return async () => {
    if (recorder.state !== "inactive") recorder.stop();
    await stopped;
    stream.getTracks().forEach((track) => track.stop());
    const audio = new Blob(chunks, { type: recorder.mimeType });
    return audio.size ? audio : null;
  };
}

// The demo has no speech model, so it uses the browser's.
export async function dictate() {
  const Recognition = window.SpeechRecognition || window.webkitSpeechRecognition;
  if (!Recognition) throw new Error("This browser cannot take dictation. You can still type.");
  const recognition = new Recognition();
  let text = "";
  let failure = null;
  const ended = new Promise((resolve) => (recognition.onend = resolve));
  recognition.continuous = true;
  recognition.onresult = (event) => (text = Array.from(event.results, (result) => result[0].transcript).join(" "));
  recognition.onerror = (event) => (failure = event.error === "no-speech" ? null : event.error);
  recognition.start();
  return async () => {
    recognition.stop();
    await ended;
    if (failure) throw new Error(`The browser could not take dictation (${failure}). You can still type.`);
    return text ? { text } : null;
  };
}
