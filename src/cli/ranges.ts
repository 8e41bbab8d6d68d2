// A range of frames, and the note at the end of an MP4 that says which it holds.
import { appendFile, open } from 'node:fs/promises';
import { argumentError } from '../base/errors.js';
import { UsageError } from './command.js';

/** `end` is left out. */
export interface FrameRange {
  readonly first: number;
  readonly end: number;
}

/** A `free` box, which players pass over: its size, its type, our mark and the two numbers. */
const NOTE_BYTES = 20;
const MARK = 'freefprg';

export function parseRange(text: string, frameCount: number): FrameRange {
  const [, from, to] = /^(\d*):(\d*)$/.exec(text) ?? [];
  const [first, end] = [Number(from), Math.min(to ? Number(to) : Infinity, frameCount)];
  if (first < end) return { first, end };
  throw new UsageError(`--frames is '${text}'. Write it as FIRST:END, within 0:${frameCount}.`);
}

export async function noteRange(path: string, { first, end }: FrameRange): Promise<void> {
  const note = Buffer.alloc(NOTE_BYTES);
  note.writeUInt32BE(NOTE_BYTES);
  note.write(MARK, 4);
  note.writeUInt32BE(first, 12);
  note.writeUInt32BE(end, 16);
  await appendFile(path, note);
}

export async function rangeOf(path: string): Promise<FrameRange> {
  const note = Buffer.alloc(NOTE_BYTES);
  const file = await open(path);
  try {
    await file.read(note, 0, NOTE_BYTES, Math.max(0, (await file.stat()).size - NOTE_BYTES));
  } finally {
    await file.close();
  }
  if (note.toString('latin1', 4, 12) === MARK)
    return { first: note.readUInt32BE(12), end: note.readUInt32BE(16) };
  throw argumentError(
    `${path} is not a whole range. Make it with: framepipe render --frames FIRST:END -o PART.mp4`,
  );
}
