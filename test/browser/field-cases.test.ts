// The parts of field cases that cut across features. The rest lie with their features, under "case N".
import { Camera, capture, captureFrame, FrameSink, MovieWriter, StreamSink } from 'framepipe';
import { GiftPlayer } from 'framepipe/player';
import { expect, onTestFinished, test } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { giftMaker } from '../support/gifts.js';
import { chain, identity } from '../support/graph.js';
import { letterF } from '../support/images.js';
import { collect, decodeFrames, scriptedTrack, untilSent } from '../support/live.js';
import { createCanvas, ffmpeg, setUp } from '../support/page.js';
import { spyOn, withoutExtension } from '../support/stubs.js';
import { event } from '../support/waiting.js';

test('case 2: ten bits need no 16-bit textures', async () => {
  withoutExtension('EXT_texture_norm16');
  const codes = Uint16Array.of(480, 480, 480, 480, 360, 680);
  const init = { codedWidth: 2, codedHeight: 2, colorSpace: { matrix: 'bt709' } };
  const { feed } = setUp();
  for (const [format, words] of Object.entries({ I420P10: codes, P010: codes.map((code) => code * 64 + 63) }))
    expect(
      maxDifference(await capture(feed(words, { ...init, format })), [196, 107, 41]),
    ).toBeLessThanOrEqual(1);
});

test.for([0, 1, 2, 3, 4])(
  'case 16: a camera is upright through %i filters, to every moving sink',
  async (count) => {
    const F = letterF(8);
    const { context, feed } = setUp({ fuse: false });
    const { track, sendUntil } = scriptedTrack();
    const camera = Camera.from(track, { context });
    const end = chain(camera, ...Array.from({ length: count }, () => identity()));
    const sink = end.pipe(new StreamSink());
    const streamed = collect(sink.track);
    const raw = await sendUntil(event(end.pipe(new FrameSink()), 'frame'), F, 0);
    const yuv = await captureFrame(end, { format: 'NV12' });
    const writer = end.pipe(new MovieWriter());
    await writer.addFrame();
    const [written] = await decodeFrames(await writer.finish(), [F.width, F.height]);
    await untilSent(sink, () => streamed.length);
    // Any flip or turn scores under 10 dB.
    for (const result of [{ ...F, data: raw.data }, await capture(feed(yuv.data, yuv)), written, streamed[0]])
      expect(psnr(result, F)).toBeGreaterThan(20);
  },
);

test.for([
  ['NotAllowedError', 'blocked', 'PLAYBACK_BLOCKED'],
  // What a browser gives when it pauses a video to save power.
  ['AbortError', 'blocked', 'PLAYBACK_BLOCKED'],
  ['NotSupportedError', 'failed', 'DECODE_FAILED'],
])(
  'case 30: a play() that rejects with %s is an outcome, and the queue goes on',
  async ([name, outcome, code]) => {
    const file = await giftMaker(ffmpeg).plain([255, 0, 0, 255]);
    const player = new GiftPlayer(createCanvas(16, 16), {
      context: setUp().context,
      loadTimeout: 60,
      stallTimeout: 60,
    });
    onTestFinished(() => player.dispose());
    spyOn(HTMLMediaElement.prototype, 'play').mockRejectedValue(new DOMException('', name));
    const results = await Promise.all([player.play(file, { decoder: 'element' }), player.play(file)]);
    expect(results).toMatchObject([{ outcome, error: { code } }, { outcome: 'played' }]);
  },
);
