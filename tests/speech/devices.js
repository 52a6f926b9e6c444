// A microphone that plays the sounds a test gives it, and voices that note what they are to say.

window.said = [];
window.streams = [];
window.SpeechSynthesisUtterance = class {
  constructor(text) {
    this.text = text;
  }
};
const voices = [
  { lang: "en-US", localService: true },
  { lang: "de_DE", localService: true },
  { lang: "es-ES", localService: false },
];
Object.defineProperty(window, "speechSynthesis", {
  value: {
    getVoices: () => voices,
    cancel() {},
    speak(utterance) {
      said.push([utterance.voice.lang, utterance.text]);
      setTimeout(utterance.onend);
    },
  },
});

let room, microphone;
navigator.mediaDevices.getUserMedia = async () => {
  room ??= new AudioContext();
  microphone = room.createMediaStreamDestination();
  streams.push(microphone.stream);
  return microphone.stream;
};
window.speakIntoMicrophone = async (bytes) => {
  const buffer = await room.decodeAudioData(Uint8Array.from(bytes).buffer);
  const source = new AudioBufferSourceNode(room, { buffer });
  source.connect(microphone);
  source.start();
  await new Promise((resolve) => (source.onended = resolve));
};
