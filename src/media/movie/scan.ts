import { EncodedPacketSink, type EncodedPacket, type InputVideoTrack } from 'mediabunny';
import { FramepipeError } from '../../base/errors.js';
import type { Edit } from './edit-list.js';
import { lastAtOrBefore } from '../time/search.js';
import { FrameIndex } from './frame-index.js';

/** 46 hours at 60 frames a second. */
const MAX_FRAMES = 10_000_000;
/** An edit list's times are rounded, often to a 600th of a second. */
export const EDIT_ROUNDING = 2e-3;
/** For frames that no time is left for. */
const USUAL_PERIOD = 1 / 30;

/** What a track's packets say, without their data. */
export interface Scan {
  /** When each frame that can be decoded begins, ascending, in the track's own time. */
  readonly times: Float64Array;
  readonly end: number;
  /** Whether that is all of them. */
  readonly isComplete: boolean;
  readonly packetCount: number;
  /** Whether a packet has an earlier time than one before it, and whether two have the same. */
  readonly isReordered: boolean;
  readonly hasSharedTimes: boolean;
}

/** An edit of the picture. `at` is in the movie's time. */
export interface PictureEdit extends Edit {
  /** The timestamp of the frame on show at `from`. */
  readonly first: number;
}

/** Lists a track's frames, until `maxBytes` have been read. `keeps` is told of each packet, and its number. */
export async function scanTrack(
  track: InputVideoTrack,
  name: string,
  maxBytes: number,
  keeps: (packet: EncodedPacket, index: number) => boolean,
): Promise<Scan> {
  const { source } = track.input;
  const packets = new EncodedPacketSink(track);
  const options = { metadataOnly: true };
  const starts: number[] = [];
  // Listing frames never lets a timer run, so a damaged index must not be believed.
  const fileBytes = await source.getSize();
  let [end, bytesRead, count] = [-Infinity, 0, 0];
  let packet = await packets.getFirstPacket(options);
  const stopCounting = source.on('read', (range) => (bytesRead += range.end - range.start));
  // Stopping anywhere but before a key frame would leave holes where frames are reordered.
  const isEnough = (): boolean => bytesRead > maxBytes && packet!.type === 'key' && starts.length > 1;
  for (; packet && !isEnough(); packet = await packets.getNextPacket(packet, options)) {
    if (keeps(packet, count)) starts.push(packet.timestamp);
    if (++count > fileBytes) throw new RangeError('Its index lists more frames than it has bytes.');
    if (count > MAX_FRAMES) throw tooManyFrames(name);
    end = Math.max(end, packet.timestamp + packet.duration);
  }
  stopCounting();

  const times = Float64Array.from(starts).sort();
  if (packet) end = Math.max(end, await track.computeDuration());
  // A recorder's last frame often has no duration. It gets the mean of the others'.
  else if (end <= times.at(-1)!) end += (end - times[0]!) / (times.length - 1) || USUAL_PERIOD * times.length;
  return {
    times,
    end,
    isComplete: !packet,
    packetCount: count,
    isReordered: starts.some((time, index) => time !== times[index]),
    hasSharedTimes: times.some((time, index) => time === times[index - 1]),
  };
}

/** Lays the frames out by an edit list. `start` is the list's time at which the first is shown. */
export function applyEdits(
  { times, end, isComplete }: Scan,
  listed: readonly Edit[],
  name: string,
): { start: number; edits: PictureEdit[]; frameIndex: FrameIndex } | undefined {
  const shown: number[] = [];
  const edits: PictureEdit[] = [];
  let start: number | undefined;
  let duration = 0;
  for (const edit of listed) {
    const to = edit.to < end - EDIT_ROUNDING ? edit.to : Infinity;
    let index = lastAtOrBefore(times, edit.from);
    const first = times[index]!;
    while (times[index - 1] === first) index--;
    const from = Math.max(edit.from, first);
    if (!(from < Math.min(to - EDIT_ROUNDING, end))) continue;
    const due = edit.at + from - edit.from;
    const at = due - (start ??= due);
    for (; times[index]! < to - EDIT_ROUNDING; index++)
      if (shown.push(at + Math.max(0, times[index]! - from)) > MAX_FRAMES) throw tooManyFrames(name);
    edits.push({ at, from, to, first });
    duration = at + Math.min(to, end) - from;
  }
  if (start === undefined) return;
  const listsAll = isComplete || edits.at(-1)!.to <= times.at(-1)!;
  return {
    start,
    edits,
    frameIndex: new FrameIndex(spreadOut(shown, duration, listsAll), duration, listsAll),
  };
}

/** Frames that share a time divide it among them, up to the next frame's. */
function spreadOut(times: number[], duration: number, isComplete: boolean): Float64Array {
  const spread = Float64Array.from(times);
  for (let first = 0, next = 1; first < times.length; first = next++) {
    const time = times[first]!;
    while (times[next] === time) next++;
    const room = (times[next] ?? (isComplete ? duration : time + 1e-3 * (next - first))) - time;
    for (let index = first + 1; index < next; index++)
      spread[index]! += (room * (index - first)) / (next - first);
  }
  return spread;
}

function tooManyFrames(name: string): FramepipeError {
  return new FramepipeError('TOO_LARGE', `${name} has over ${MAX_FRAMES} frames. Cut it into parts.`);
}
