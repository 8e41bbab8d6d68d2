// Sound whose timing and level can be read back, for Node and the browser alike.
import { rgbaInput } from './ffmpeg-args.js';
import { numbered, upTo } from './numbered.js';

/** Every tenth frame, from the fifth, is a flash: a beep begins with it and lasts half a frame. */
export const isFlash = (number) => number % 10 === 5;

/** ffmpeg's commands and input for a clip of numbered frames that beeps at each flash. */
export function beepingClip(count, { rate = 30, sampleRate = 48000, options = [], file = 'in.mp4' } = {}) {
  const beeps = `aevalsrc='0.5*sin(5000*t)*between(mod(t*${rate},10),5,5.5)':d=${count / rate}:s=${sampleRate}`;
  const args = [...rgbaInput(numbered(0), rate), '-f', 'lavfi', '-i', beeps, '-pix_fmt', 'yuv420p'];
  const frames = new Uint8Array(count * numbered(0).data.length);
  for (const index of upTo(count)) frames.set(numbered(index).data, index * numbered(0).data.length);
  return [[[...args, ...options, file]], frames];
}

/** When each flash first shows, given the frames' numbers and times. */
export function flashesOf(numbers, times) {
  return times.filter((_, index) => isFlash(numbers[index]) && numbers[index - 1] !== numbers[index]);
}

/** What stands in for an `AudioBuffer`. `sampleAt` takes a time and a channel. */
export function bufferOf(seconds, sampleAt, { sampleRate = 48000, numberOfChannels = 2 } = {}) {
  const length = Math.round(seconds * sampleRate);
  const planes = upTo(numberOfChannels).map((channel) =>
    Float32Array.from({ length }, (_, index) => sampleAt(index / sampleRate, channel)),
  );
  return { length, sampleRate, numberOfChannels, getChannelData: (channel) => planes[channel] };
}

export const sine =
  (hertz, amplitude = 0.25) =>
  (time) =>
    amplitude * Math.sin(2 * Math.PI * hertz * time);

/** One channel of a mix. `each` is called after each block. */
export async function mixDown(mixer, duration, { channel = 0, each, sampleRate = 48000 } = {}) {
  const samples = new Float32Array(Math.round(duration * sampleRate));
  for await (const block of mixer.blocks({ duration, sampleRate })) {
    samples.set(block.channels[channel], Math.round(block.time * sampleRate));
    each?.(block);
  }
  return samples;
}

/** The amplitude of one frequency in some samples. */
export function amplitudeOf(samples, hertz, sampleRate = 48000) {
  let [real, imaginary] = [0, 0];
  samples.forEach((sample, index) => {
    const [angle, window] = [
      (hertz * index) / sampleRate,
      1 - Math.cos((2 * Math.PI * index) / samples.length),
    ];
    real += window * sample * Math.cos(2 * Math.PI * angle);
    imaginary += window * sample * Math.sin(2 * Math.PI * angle);
  });
  return (2 * Math.hypot(real, imaginary)) / samples.length;
}

export const peakOf = (samples) => samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);

/** How far samples stray from a function of time, leaving out their first and last 10 ms. */
export function errorOf(samples, sampleAt, sampleRate = 48000) {
  const edge = sampleRate / 100;
  return peakOf(samples.map((sample, index) => sample - sampleAt(index / sampleRate)).subarray(edge, -edge));
}

/** A mix of three rates and formats, as ffmpeg's commands, and the sum that it should give. */
export const CHORD = [
  [440, 44100, 'a.wav', { volume: 1 }],
  [1000, 22050, 'b.wav', { volume: 0.5, delay: 0.25 }],
  [3000, 48000, 'c.flac', { volume: 2 }],
].map(([hertz, rate, file, options]) => ({
  commands: [['-f', 'lavfi', '-i', `aevalsrc=0.1*sin(2*PI*${hertz}*t):d=2:s=${rate}`, file]],
  options,
  sampleAt: (time) => options.volume * sine(hertz, 0.1)(Math.max(0, time - (options.delay ?? 0))),
}));
