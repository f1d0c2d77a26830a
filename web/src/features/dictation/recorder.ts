const RATE = 16_000;

export type Recorder = { finish: () => Promise<Blob>; discard: () => void };

/** 16-bit mono WAV. The browser decodes and resamples its own format, so the server needs no decoder. */
async function asWav(recorded: Blob, maxSeconds: number) {
  const audio = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await recorded.arrayBuffer());
  const samples = audio.getChannelData(0).subarray(0, maxSeconds * RATE);
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 32_767);
  const [long, short] = [(...all: number[]) => new Uint32Array(all), (...all: number[]) => new Uint16Array(all)];
  const format = [long(16), short(1, 1), long(RATE, RATE * 2), short(2, 16)];
  const parts = ["RIFF", long(36 + pcm.byteLength), "WAVEfmt ", ...format, "data", long(pcm.byteLength), pcm];
  return new Blob(parts, { type: "audio/wav" });
}

/** Starts at once. Either way of ending it gives the microphone back, and so does unplugging that. */
export async function record(maxSeconds: number, onUnplugged: () => void): Promise<Recorder> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise<Blob>((resolve) => {
    recorder.ondataavailable = ({ data }) => resolve(data);
  });
  function discard() {
    recorder.stop();
    for (const track of stream.getTracks()) track.stop();
  }
  for (const track of stream.getTracks()) track.onended = onUnplugged;
  recorder.start();
  return {
    discard,
    async finish() {
      discard();
      return asWav(await recorded, maxSeconds);
    },
  };
}
