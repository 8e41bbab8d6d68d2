import { coded, FramepipeError } from '../../base/errors.js';

const nameOf = (error: unknown): string | undefined => (error as Error | undefined)?.name;

/** A browser may take back a decoder that has stood still for ten seconds, or whose tab is hidden. */
export function isReclaimed(error: unknown): boolean {
  return nameOf(error) === 'QuotaExceededError';
}

/** Whether it says nothing against the stream. Chromium gives all three for a decoder that it will not start. */
export function isUnavailable(error: unknown): boolean {
  return isReclaimed(error) || nameOf(error) === 'NotSupportedError' || nameOf(error) === 'OperationError';
}

/** Every decoder that was tried failed before its first frame. */
export class Refusal extends Error {
  /** A decoder that did not claim the stream gives no reason. */
  constructor(readonly reasons: readonly unknown[] = []) {
    super('No decoder took the stream.');
  }

  /** The most telling reason, as an error for the caller. `who` ends "which … here". */
  explain(name: string, codec: string, who = 'nothing can decode'): FramepipeError {
    const { reasons } = this;
    const fault =
      reasons.filter((reason) => reason instanceof FramepipeError).at(-1) ??
      reasons.find((reason) => !isUnavailable(reason));
    if (fault) return coded(fault, 'DECODE_FAILED', `${name} could not be decoded. Check that it is whole.`);
    const message = `${name} has ${codec} video, which ${who} here`;
    return reasons.length
      ? coded(
          reasons[0],
          'UNSUPPORTED',
          `${message} now. Dispose of videos that are not in use, or convert it.`,
        )
      : new FramepipeError('UNSUPPORTED', `${message}. Convert it to H.264.`);
  }
}
