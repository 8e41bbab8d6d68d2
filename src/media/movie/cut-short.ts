import type { InputVideoTrack } from 'mediabunny';
import { readUpTo, type ByteReader } from '../bytes/byte-reader.js';
import { boxesIn, type Box } from '../mp4/boxes.js';
import type { Mp4Header } from '../mp4/header.js';
import type { Scan } from './scan.js';

/** How every fragment of an MP4 begins, after its size. */
const FRAGMENT = [...'moof\0\0\0\x10mfhd'].map((letter) => letter.charCodeAt(0));
const SEARCH_BYTES = 2 ** 18;

/** Where only its header's duration tells, a file that ends this much earlier was cut. */
const CUT_SECONDS = 0.25;

/** Whether a file's end is missing. Its structure is asked first, since muxers reckon durations in many ways. */
export async function isCutShort(
  reader: ByteReader,
  header: Mp4Header | undefined,
  video: InputVideoTrack,
  { packetCount, isComplete, times, end }: Scan,
): Promise<boolean> {
  const { input } = video;
  const lacks = async (seconds: number, lead = 0): Promise<boolean> =>
    ((await input.getDurationFromMetadata()) ?? 0) - lead - (await input.computeDuration()) > seconds;
  if ((await video.computeDurationOrNull()) === null) return true;
  if (!header) {
    const isInside = await endsInsideSegment(reader);
    // One that has lost only its cues has every frame.
    const halfFrame = isComplete ? (end - times[0]!) / times.length / 2 : CUT_SECONDS;
    return isInside !== false && lacks(isInside ? halfFrame : CUT_SECONDS);
  }
  const { isFragmented, tracks } = header;
  if (isComplete && packetCount < (tracks.find(({ id }) => id === video.id)?.sampleCount ?? 0)) return true;
  if (await endsInsideBox(reader, isFragmented)) return isFragmented || lacks(CUT_SECONDS);
  // A track's duration may count the time before its first sample, or not.
  return isFragmented && lacks(CUT_SECONDS, Math.max(0, times[0]!));
}

/** Whether an MP4 ends inside its samples, or inside the header of a fragment. */
async function endsInsideBox(reader: ByteReader, isFragmented: boolean): Promise<boolean> {
  let last: Box | undefined;
  for await (const box of boxesIn(reader, isFragmented ? await lastFragmentIn(reader) : 0)) last = box;
  const missing = (last?.end ?? 0) - (await reader.size());
  if (last?.type === 'moof') return true;
  return last?.type === 'mdat' && (missing > 0 || (isFragmented && missing < 0 && missing > -8));
}

/** It is sought from the end, since walking a long remote file would fetch all of it. */
async function lastFragmentIn(reader: ByteReader): Promise<number> {
  for (let end = await reader.size(); end > 0; end -= SEARCH_BYTES) {
    const start = Math.max(0, end - SEARCH_BYTES);
    const bytes = await readUpTo(reader, start, end - start + FRAGMENT.length);
    for (let at = bytes.length; at > 0 && (at = bytes.lastIndexOf(FRAGMENT[0]!, at - 1)) >= 0;)
      if (FRAGMENT.every((byte, index) => bytes[at + index] === byte)) return Math.max(0, start + at - 4);
  }
  return 0;
}

/** Whether a Matroska file ends inside its segment. Nothing, if it was recorded live and never says. */
async function endsInsideSegment(reader: ByteReader): Promise<boolean | undefined> {
  // The EBML header, and then the segment. Each has an id of four bytes.
  const header = await elementEnd(reader, 0);
  const end = header && (await elementEnd(reader, header));
  return end ? end > (await reader.size()) : undefined;
}

async function elementEnd(reader: ByteReader, start: number): Promise<number | undefined> {
  const bytes = await readUpTo(reader, start + 4, 8);
  const width = Math.clz32(bytes[0] ?? 0) - 23;
  const mask = 255 >> width;
  const digits = [bytes[0]! & mask, ...bytes.subarray(1, width)];
  const isUnknown = digits.every((digit, index) => digit === (index ? 255 : mask));
  return isUnknown ? undefined : start + 4 + width + digits.reduce((size, digit) => size * 256 + digit);
}
