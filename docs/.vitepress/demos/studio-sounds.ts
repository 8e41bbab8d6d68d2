// The studio's sounds are made here, so that the page has nothing to download.
const SAMPLE_RATE = 48000;

/** A loop of plucked notes. Each is a number of semitones above A, and rings on into the loop's start. */
export function plucked(notes: readonly number[], secondsEach: number): AudioBuffer {
  const step = Math.round(secondsEach * SAMPLE_RATE);
  const buffer = new AudioBuffer({ length: step * notes.length, sampleRate: SAMPLE_RATE });
  const samples = buffer.getChannelData(0);
  notes.forEach((note, index) => {
    const turn = (2 * Math.PI * 220 * 2 ** (note / 12)) / SAMPLE_RATE;
    for (let at = 0; at < 4 * step; at++) {
      const loudness = 0.3 * Math.min(1, at / 200) * Math.exp((-1.8 * at) / step);
      samples[(index * step + at) % samples.length]! +=
        loudness * (Math.sin(turn * at) + 0.3 * Math.sin(2 * turn * at));
    }
  });
  return buffer;
}
