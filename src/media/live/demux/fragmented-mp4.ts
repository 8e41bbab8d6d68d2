// ISO/IEC 14496-12, section 8.8.
import { splitPacket } from '../../h265/nal-units.js';
import { boxesOf, childrenOf, descendant, type Box } from '../../mp4/boxes.js';
import type { Demuxer, DemuxerOutput, Track } from '../packets.js';
import { ascii, ByteQueue, MAX_UNIT_BYTES, orLost, tooLarge, uint } from './byte-queue.js';
import { readTracks, type Mp4Track } from './mp4-tracks.js';
import { recordingError } from './sniff.js';
import { readMp3Header, SoundPacker } from './sound-formats.js';

const TOP_LEVEL = /^(ftyp|styp|moov|moof|mdat|sidx|ssix|prft|emsg|free|skip|uuid|meta|mfra)$/;

interface Sample {
  readonly track: Mp4Track;
  readonly data: Uint8Array;
  /** In seconds. */
  readonly decodeTime: number;
  readonly delay: number;
}

export class FragmentedMp4Demuxer implements Demuxer {
  private readonly queue = new ByteQueue();
  private readonly sound: SoundPacker;
  private tracks?: Mp4Track[];
  /** Where each track's last fragment ended, in its own units. */
  private readonly ends = new Map<number, number>();
  /** How many bytes of the stream have been read. */
  private position = 0;
  private moof?: Box;
  /** A box is known to be whole only by what follows it, so a fragment that was cut may already have been sent. */
  private isInStep = true;

  constructor(private readonly output: DemuxerOutput) {
    this.sound = new SoundPacker(output);
  }

  write(chunk: Uint8Array): void {
    const { queue } = this;
    queue.push(chunk);
    while (queue.length >= 8) {
      const { bytes } = queue;
      const type = ascii(bytes, 4, 4);
      if (uint(bytes, 0, 4) === 1 && bytes.length < 16) return;
      const size = uint(bytes, 0, 4) === 1 ? uint(bytes, 8, 8) : uint(bytes, 0, 4);
      if (type === 'mdat' && !this.tracks) throw recordingError('an MP4 file');
      const isBox = this.isInStep ? TOP_LEVEL.test(type) : /^(moof|ftyp)$/.test(type) && size < 2 ** 20;
      if (isBox && size > MAX_UNIT_BYTES) throw tooLarge('an MP4 box');
      if (this.isInStep && !(isBox && size >= 8)) this.lose();
      this.isInStep = isBox && size >= 8;
      if (this.isInStep && size > bytes.length) return;
      const start = this.position;
      this.position += this.isInStep ? size : 1;
      if (!this.isInStep) queue.skip(1);
      else for (const box of boxesOf(queue.take(size), start)) orLost(this.output, () => this.read(box));
    }
  }

  private lose(): void {
    this.moof = undefined;
    this.output.lost();
  }

  private read(box: Box): void {
    if (box.type === 'moov') this.readHeader(box);
    if (box.type === 'moof') this.moof = box;
    const { moof } = this;
    if (box.type !== 'mdat' || !moof) return;
    this.moof = undefined;
    const samples = childrenOf(moof)
      .filter(({ type }) => type === 'traf')
      .flatMap((traf) => this.samplesOf(traf, moof, box));
    for (const { track, data, decodeTime, delay } of samples.sort((a, b) => a.decodeTime - b.decodeTime)) {
      const { record, sound } = track;
      if (record)
        this.output.picture({ ...record, units: splitPacket(data, record.lengthBytes), decodeTime, delay });
      else this.sound.send(sound === 'mp3' ? readMp3Header(data).format : sound!, data, decodeTime);
    }
  }

  private readHeader(moov: Box): void {
    if (!descendant(moov, 'mvex')) throw recordingError('an MP4 file');
    const all = readTracks(moov);
    const choose = (track: Track, handler: string): Mp4Track[] => {
      const ofKind = all.filter((each) => each.handler === handler);
      const known = ofKind.find((each) => (track === 'picture' ? each.record : each.sound));
      if (ofKind[0] && !known) this.output.unknownCodec(track, ofKind[0].name);
      if (known?.record) this.output.picture({ ...known.record, decodeTime: 0, delay: 0 });
      return known ? [known] : [];
    };
    this.ends.clear();
    this.tracks = [...choose('picture', 'vide'), ...choose('sound', 'soun')];
  }

  private samplesOf(traf: Box, moof: Box, mdat: Box): Sample[] {
    const header = new Fields(descendant(traf, 'tfhd'));
    const id = header.next();
    const track = this.tracks?.find((each) => each.id === id);
    if (!track) return [];
    const given = header.next(0x1, 8);
    header.next(0x2);
    const [usualDuration, usualSize] = [header.next(0x8) ?? track.duration, header.next(0x10) ?? track.size];
    // A relay's viewer joins late, so that a position in the sender's stream means nothing. It is then the fragment's.
    const base = given !== undefined && given >= moof.start && given < mdat.end ? given : moof.start;
    const tfdt = descendant(traf, 'tfdt')?.body;
    const first = tfdt ? uint(tfdt, 4, tfdt[0] ? 8 : 4) : (this.ends.get(track.id) ?? 0);
    const samples: Sample[] = [];
    let [time, at] = [first, 0];
    for (const trun of childrenOf(traf).filter(({ type }) => type === 'trun')) {
      const run = new Fields(trun);
      const [count, offset] = [run.next()!, run.next(0x1)];
      if (offset !== undefined) at = base + (offset | 0) - mdat.bodyStart;
      run.next(0x4);
      if (count + samples.length > 2 ** 16) throw new RangeError('A fragment has too many samples.');
      for (let index = 0; index < count; index++) {
        const [duration, size] = [run.next(0x100) ?? usualDuration, run.next(0x200) ?? usualSize];
        run.next(0x400);
        const delay = ((run.next(0x800) ?? 0) | 0) / track.timescale;
        if (at < 0 || at + size > mdat.body.length) throw new RangeError('A sample lies outside its box.');
        const data = mdat.body.subarray(at, (at += size));
        if (size) samples.push({ track, data, decodeTime: time / track.timescale + track.shift, delay });
        time += duration;
      }
    }
    this.ends.set(track.id, time);
    const seconds = samples.length ? samples.at(-1)!.decodeTime - samples[0]!.decodeTime : 0;
    this.output.bundle(track.record ? 'picture' : 'sound', seconds);
    return samples;
  }
}

/** The numbers in a box whose flags say which it has. */
class Fields {
  private at = 4;

  constructor(private readonly box: Box | undefined) {}

  next(flag?: number, length = 4): number | undefined {
    const body = this.box?.body;
    if (!body || (flag && !(uint(body, 1, 3) & flag))) return;
    if ((this.at += length) > body.length) throw new RangeError('A box is cut short.');
    return uint(body, this.at - length, length);
  }
}
