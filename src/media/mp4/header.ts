// Reads what the demuxer leaves out of an MP4's `moov` box: whole edit lists, and all of a track's sample descriptions.
import { readUpTo, type ByteReader } from '../bytes/byte-reader.js';
import { viewOf } from '../binary.js';
import { boxesIn, childrenOf, descendant, type Box } from './boxes.js';

/** No real file has this many boxes before its `moov`. */
const MAX_BOXES_BEFORE = 1000;
/** The fields of a full box with a count, and of a visual sample entry. */
const [LIST_FIELDS, VISUAL_FIELDS] = [8, 78];

/** Bytes that the demuxer is shown in place of the file's own. */
export interface Patch {
  readonly at: number;
  readonly bytes: Uint8Array;
}

/** One entry of an edit list, in seconds. */
export interface ListedEdit {
  readonly duration: number;
  /** Unset for a delay. */
  readonly mediaTime?: number;
}

export interface SampleDescription {
  /** With these, the demuxer sees this description and no other. */
  readonly patches: readonly Patch[];
  /** From its `colr` box. */
  readonly matrixCode?: number;
}

export interface Mp4Track {
  readonly id: number;
  readonly edits: readonly ListedEdit[];
  /** With these, the demuxer sees no more of the edit list than it can apply. */
  readonly patches: readonly Patch[];
  /** Of a video track. Those that are the same are one object. */
  readonly descriptions: readonly SampleDescription[];
  /** The description that holds from each of these samples on. */
  readonly descriptionRuns: readonly { readonly sample: number; readonly description: SampleDescription }[];
  /** What the `moov` box lists, which leaves out fragments. */
  readonly sampleCount: number;
  readonly mediaDuration: number;
  /** Patches that make its last edit so many seconds longer. */
  lengthen(seconds: number): Patch[];
}

export interface Mp4Header {
  readonly tracks: readonly Mp4Track[];
  readonly isFragmented: boolean;
}

/** Nothing, if the file has no `moov` box. Fields that are cut off read as 0: damage is for the demuxer to find. */
export async function readMp4Header(reader: ByteReader): Promise<Mp4Header | undefined> {
  let count = 0;
  for await (const box of boxesIn(reader)) {
    if (++count > MAX_BOXES_BEFORE) return;
    if (box.type !== 'moov') continue;
    const moov = { ...box, body: await readUpTo(reader, box.bodyStart, box.end - box.bodyStart) };
    const timescale = afterTimes(descendant(moov, 'mvhd'));
    const traks = childrenOf(moov).filter(({ type }) => type === 'trak');
    return {
      tracks: traks.map((trak) => trackOf(trak, timescale)),
      isFragmented: !!descendant(moov, 'mvex'),
    };
  }
}

function trackOf(trak: Box, movieTimescale: number): Mp4Track {
  const [mdhd, stbl, elst] = ['mdia/mdhd', 'mdia/minf/stbl', 'edts/elst'].map((path) =>
    descendant(trak, path),
  );
  const timescale = afterTimes(mdhd);
  const edits = editsIn(elst, movieTimescale, timescale);
  const applied = edits.findIndex(({ mediaTime }) => mediaTime !== undefined) + 1;
  const isVideo = textAt(descendant(trak, 'mdia/hdlr'), 8) === 'vide';
  const descriptions = isVideo ? descriptionsIn(descendant(stbl, 'stsd')) : [];
  return {
    id: afterTimes(descendant(trak, 'tkhd')),
    edits,
    patches: applied && applied < edits.length ? [numberPatch(elst!, 4, applied)] : [],
    lengthen: (seconds) => lengthPatches(elst, Math.round(seconds * movieTimescale)),
    descriptions,
    descriptionRuns: runsIn(descendant(stbl, 'stsc'), descriptions),
    sampleCount: numberAt(descendant(stbl, 'stsz') ?? descendant(stbl, 'stz2'), 8),
    mediaDuration: (isLong(mdhd) ? numberAt(mdhd, 24, 8) : numberAt(mdhd, 16)) / timescale,
  };
}

function editsIn(elst: Box | undefined, movieTimescale: number, timescale: number): ListedEdit[] {
  const width = isLong(elst) ? 8 : 4;
  return entriesOf(elst, 2 * width + 4).map((at) => ({
    duration: numberAt(elst, at, width) / movieTimescale,
    mediaTime:
      numberAt(elst, at + width) === 2 ** 32 - 1 ? undefined : numberAt(elst, at + width, width) / timescale,
  }));
}

function descriptionsIn(stsd: Box | undefined): SampleDescription[] {
  const entries = childrenOf(stsd, LIST_FIELDS).slice(0, numberAt(stsd, 4));
  const known = new Map<string, SampleDescription>();
  return entries.map((entry) => {
    const bytes = new Uint8Array(
      stsd!.body.subarray(entry.start - stsd!.bodyStart, entry.end - stsd!.bodyStart),
    );
    const colr = childrenOf(entry, VISUAL_FIELDS).find(
      (box) => box.type === 'colr' && /^ncl/.test(textAt(box, 0)),
    );
    // Some phones leave out the range, which makes it QuickTime's `nclc` in all but name.
    if (colr?.body.length === 10) bytes[colr.bodyStart - entry.start + 3] = 'c'.charCodeAt(0);
    const patches = [numberPatch(stsd!, 4, 1), { at: entries[0]!.start, bytes }];
    const key = entries.length > 1 ? bytes.join() : '';
    if (!known.has(key)) known.set(key, { patches, matrixCode: colr && numberAt(colr, 8, 2) });
    return known.get(key)!;
  });
}

function runsIn(stsc: Box | undefined, descriptions: SampleDescription[]): Mp4Track['descriptionRuns'] {
  const runs: Mp4Track['descriptionRuns'][number][] = [];
  let [sample, chunk, samplesPerChunk] = [0, 1, 0];
  for (const at of descriptions.length > 1 ? entriesOf(stsc, 12) : []) {
    sample += (numberAt(stsc, at) - chunk) * samplesPerChunk;
    [chunk, samplesPerChunk] = [numberAt(stsc, at), numberAt(stsc, at + 4)];
    const description = descriptions[numberAt(stsc, at + 8) - 1];
    if (description && description !== runs.at(-1)?.description) runs.push({ sample, description });
  }
  return runs;
}

/** Where each entry of a list lies in its box. */
function entriesOf(list: Box | undefined, entryBytes: number): number[] {
  const room = Math.floor(((list?.body.length ?? 0) - LIST_FIELDS) / entryBytes);
  return Array.from(
    { length: Math.min(numberAt(list, 4), room) },
    (_, index) => LIST_FIELDS + index * entryBytes,
  );
}

function lengthPatches(elst: Box | undefined, ticks: number): Patch[] {
  const width = isLong(elst) ? 8 : 4;
  return entriesOf(elst, 2 * width + 4)
    .slice(-1)
    .map((at) => numberPatch(elst!, at + width - 4, numberAt(elst, at + width - 4) + ticks));
}

function numberPatch(box: Box, at: number, value: number): Patch {
  const bytes = new Uint8Array(4);
  viewOf(bytes).setUint32(0, value);
  return { at: box.bodyStart + at, bytes };
}

/** Version 1 of a box has its times in 64 bits. */
function isLong(box: Box | undefined): boolean {
  return box?.body[0] === 1;
}

/** A timescale, or a track's id, follows two times. */
function afterTimes(box: Box | undefined): number {
  return numberAt(box, isLong(box) ? 20 : 12);
}

function numberAt(box: Box | undefined, at: number, bytes = 4): number {
  return box?.body.subarray(at, at + bytes).reduce((value, byte) => value * 256 + byte, 0) ?? 0;
}

function textAt(box: Box | undefined, at: number): string {
  return String.fromCharCode(...(box?.body.subarray(at, at + 4) ?? []));
}
