import { BackgroundProcessor } from '@livekit/track-processors';
import { capture, FrameSink } from 'framepipe';
import { replaceBackground } from 'framepipe/filters';
import { personMask, personModel } from 'framepipe/vision';
import { expect, onTestFinished, test } from 'vitest';
import { withInputScaling } from '../../src/vision/mediapipe/tflite-metadata.js';
import { flat } from '../support/images.js';
import { canvasWith, pixelsOf, setUp } from '../support/page.js';
import { event } from '../support/waiting.js';
import { clipOf, SITTER_NAMES } from './clip.js';
import { edgeError, KEY, maskBetween } from './edge-error.js';
import { RUNTIME, SELFIE } from './portraits.js';

const FRAMES = Array.from({ length: 28 }, (_, index) => index + 8);
const JUDGED = FRAMES.filter((index) => index >= 14 && index % 3 === 2);
const timestampOf = (index) => Math.round((index * 1e6) / 30);

/** Each contender gives its pictures of the judged frames, over the key colour. */
async function byLiveKit(clip) {
  const weights = withInputScaling(await (await fetch(SELFIE)).bytes(), 0, 255);
  const processor = BackgroundProcessor({
    mode: 'virtual-background',
    imagePath: canvasWith(flat(16, 9, KEY)).toDataURL(),
    segmenterOptions: { delegate: 'CPU' },
    assetPaths: {
      tasksVisionFileSet: '/livekit-wasm',
      modelAssetPath: URL.createObjectURL(new Blob([weights])),
    },
  });
  const { transformer } = processor;
  await transformer.init({
    outputCanvas: new OffscreenCanvas(clip.width, clip.height),
    inputElement: document.createElement('video'),
  });
  // It sends its first frame as it is, and then waits for the element to show it.
  transformer.isFirstFrame = false;
  const pictures = [];
  for (const index of JUDGED) {
    const enqueue = (frame) => {
      pictures.push(pixelsOf(Object.assign(frame, { width: clip.width, height: clip.height })));
      frame.close();
    };
    await transformer.transform(new VideoFrame(clip.frame(index), { timestamp: timestampOf(index) }), {
      enqueue,
    });
  }
  await transformer.destroy();
  return pictures;
}

function graphWith(model) {
  const { feed } = setUp();
  const camera = feed();
  const mask = personMask(camera, model, { frameRate: 1000, timeout: 100 });
  const output = camera.pipe(replaceBackground({ lightWrap: 0 }));
  mask.pipe(output);
  feed(flat(16, 9, KEY)).pipe(output);
  return { camera, mask, output };
}

async function frameByFrame(clip, model) {
  const { camera, output } = graphWith(model);
  const pictures = [];
  for (const index of JUDGED) {
    camera.push(clip.frame(index), { timestamp: timestampOf(index) });
    pictures.push(await capture(output));
  }
  return pictures;
}

/** As in a call, where the model takes two frames to answer, so that each mask is three or four frames old. */
async function withLateMasks(clip, model) {
  let answer;
  const late = {
    inputSize: model.inputSize,
    async run(input) {
      const released = new Promise((resolve) => (answer = resolve));
      return (await Promise.all([model.run(input), released]))[0];
    },
  };
  const { camera, mask, output } = graphWith(late);
  const sink = output.pipe(new FrameSink());
  const pictures = [];
  for (const index of FRAMES) {
    camera.push(clip.frame(index), { timestamp: timestampOf(index) });
    const { data } = await new Promise((resolve) => {
      sink.on('frame', (frame) => frame.timestamp === timestampOf(index) && resolve(frame));
    });
    if (JUDGED.includes(index)) pictures.push({ data });
    if (index % 2 || index === FRAMES[0]) continue;
    await expect.poll(() => answer, { timeout: 60_000 }).toBeDefined();
    answer = answer();
    await event(mask, 'result');
  }
  return pictures;
}

function meanError(clip, pictures) {
  const errors = JUDGED.map((index, at) =>
    edgeError(
      maskBetween(pixelsOf(clip.frame(index)).data, pictures[at].data),
      clip.truth(index),
      clip.width,
    ),
  );
  const mean = (key) => errors.reduce((sum, each) => sum + each[key], 0) / errors.length;
  return { error: mean('error'), shown: mean('shown') };
}

test(
  "the edge is at most half as far out as LiveKit's and shows at most half as much room, even with late masks",
  { timeout: 400_000 },
  async () => {
    const model = personModel({ runtime: RUNTIME, model: SELFIE });
    onTestFinished(() => model.dispose());
    const contenders = { byLiveKit, frameByFrame, withLateMasks };
    const totals = { byLiveKit: [0, 0], frameByFrame: [0, 0], withLateMasks: [0, 0] };
    for (const sitter of SITTER_NAMES) {
      const clip = await clipOf(sitter);
      for (const [name, run] of Object.entries(contenders)) {
        const { error, shown } = meanError(clip, await run(clip, model));
        console.log(
          `${sitter}, ${name}: ${error.toFixed(2)} pixels out, of which ${shown.toFixed(2)} show the room`,
        );
        totals[name] = [totals[name][0] + error, totals[name][1] + shown];
      }
    }
    const [error, shown] = totals.byLiveKit;
    expect(Math.max(totals.frameByFrame[0], totals.withLateMasks[0])).toBeLessThanOrEqual(error / 2);
    expect(Math.max(totals.frameByFrame[1], totals.withLateMasks[1])).toBeLessThanOrEqual(shown / 2);
  },
);
