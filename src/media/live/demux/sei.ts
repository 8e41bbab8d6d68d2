import { unescaped } from '../../h264/bits.js';

/** User data that an encoder put with a frame. */
export interface SeiMessage {
  /** That of its frame, in seconds. */
  readonly time: number;
  /** Its payload type: 5 for unregistered user data, 4 for ITU-T T.35, or 100, 242 or 243, which live services use. */
  readonly type: number;
  /** For type 5: 32 hexadecimal digits that say whose it is. */
  readonly uuid?: string;
  /** What follows those. */
  readonly data: Uint8Array;
}

export const USER_DATA = [4, 5, 100, 242, 243];
const [UNREGISTERED, UUID_BYTES] = [5, 16];
const MAX_MESSAGES = 64;

/** The whole messages in the body of an SEI unit. */
export function readSei(escaped: Uint8Array): Omit<SeiMessage, 'time'>[] {
  const bytes = unescaped(escaped);
  const messages = [];
  let at = 0;
  const readSum = (): number => {
    let sum = 0;
    do sum += bytes[at] ?? 0;
    while (bytes[at++] === 255);
    return sum;
  };
  while (at + 2 < bytes.length && messages.length < MAX_MESSAGES) {
    const [type, length] = [readSum(), readSum()];
    if (at + length > bytes.length) break;
    const payload = bytes.slice(at, (at += length));
    if (type !== UNREGISTERED) messages.push({ type, data: payload });
    else messages.push({ type, uuid: hex(payload.subarray(0, UUID_BYTES)), data: payload.slice(UUID_BYTES) });
  }
  return messages;
}

function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
