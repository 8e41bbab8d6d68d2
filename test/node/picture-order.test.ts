// Pictures whose times are in decode order are numbered by their headers. The answer is the encoder's own times.
import { BufferSource, EncodedPacketSink, Input, MP4 } from 'mediabunny';
import { expect, test } from 'vitest';
import { Packetizer } from '../../src/media/live/demux/packetizer.js';
import { RawDemuxer } from '../../src/media/live/demux/raw.js';
import { ffmpeg } from '../support/ffmpeg.js';

const ranks = (values) => values.map((value) => values.filter((other) => other < value).length);
const X264 = ['avc', 'h264', 'libx264', '-x264-params'];
const X265 = ['hevc', 'hevc', 'libx265', '-x265-params'];

test.for([
  [...X264, 'bframes=3:b-adapt=0:keyint=70'],
  [...X264, 'bframes=5:b-adapt=0:b-pyramid=none:keyint=20:open-gop=1'],
  [...X264, 'bframes=2:b-adapt=0:keyint=20:interlaced=1'],
  [...X264, 'bframes=0:keyint=20'],
  [...X265, 'log-level=none:bframes=4:b-adapt=0:keyint=70:log2-max-poc-lsb=5'],
  [...X265, 'log-level=none:bframes=3:b-adapt=0:keyint=20:min-keyint=20:scenecut=0:open-gop=0:radl=2'],
])('%s by %s, %s %s %s', async ([codec, extension, ...encoder]) => {
  const file = ffmpeg([
    ['-f', 'lavfi', '-i', 'testsrc=s=64x64:r=25:d=4,format=yuv420p', '-c:v', ...encoder, 'out.mp4'],
  ]);
  const track = await new Input({ source: new BufferSource(file), formats: [MP4] }).getPrimaryVideoTrack();
  const times = [];
  for await (const { timestamp } of new EncodedPacketSink(track).packets()) times.push(timestamp);

  const orders = [];
  const demuxer = new RawDemuxer(codec, new Packetizer({ picture: ({ order }) => orders.push(order) }));
  demuxer.write(
    ffmpeg([['-read_ahead_limit', '-1', '-i', 'cache:pipe:0', '-c', 'copy', `out.${extension}`]], file),
  );
  demuxer.end();
  expect([orders.length, ranks(orders)]).toEqual([100, ranks(times)]);
});
