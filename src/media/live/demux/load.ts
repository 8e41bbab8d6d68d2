import { lazy } from '../../../base/lazy.js';
import type { Demuxer, DemuxerOutput } from '../packets.js';
import type { LiveFormat } from './sniff.js';

/** Each demuxer's code loads on first need. */
export async function loadDemuxer(
  format: Exclude<LiveFormat, 'hls'>,
  output: DemuxerOutput,
): Promise<Demuxer> {
  switch (format) {
    case 'flv':
      return new (await lazy('FLV', import('./flv.js'))).FlvDemuxer(output);
    case 'mpegts':
      return new (await lazy('MPEG-TS', import('./mpeg-ts.js'))).TsDemuxer(output);
    case 'fmp4':
      return new (await lazy('fragmented MP4', import('./fragmented-mp4.js'))).FragmentedMp4Demuxer(output);
    default:
      return new (await lazy('raw streams', import('./raw.js'))).RawDemuxer(
        format === 'h264' ? 'avc' : 'hevc',
        output,
      );
  }
}
