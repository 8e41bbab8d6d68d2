let output: AudioContext | undefined;

/** The one `AudioContext` that all movies play through, so that one gesture serves them all. */
export function audioOutput(): AudioContext | undefined {
  if (typeof AudioContext !== 'undefined') output ??= new AudioContext();
  return output;
}

/**
 * Call this in a click or tap handler. Movies whose sound the browser refused then become audible, and later
 * ones need no gesture of their own.
 */
export function unlockAudio(): void {
  void audioOutput()?.resume();
}
