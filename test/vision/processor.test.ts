import { Camera, createTrackProcessor, Picture } from 'framepipe';
import { personMask, personModel } from 'framepipe/vision';
import { LocalVideoTrack } from 'livekit-client';
import Twilio from 'twilio-video';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { processor as example } from '../../examples/call.js';
import { expectError } from '../support/graph.js';
import { flat } from '../support/images.js';
import { loopback } from '../support/live.js';
import { loseGl } from '../support/loss.js';
import { mount, setUp } from '../support/page.js';
import { spyOn, without } from '../support/stubs.js';
import { event } from '../support/waiting.js';
import { cameraOn, detailIn, until, watch } from './calls.js';
import { KEY } from './edge-error.js';
import { buildEffects, selfie } from './effects.js';
import { RUNTIME } from './portraits.js';

afterAll(() => selfie.dispose());

const worker = () => new Worker(new URL('./effects-worker.js', import.meta.url), { type: 'module' });

function processorOf(build, options) {
  const processor = createTrackProcessor(build, { effect: 'replace', ...options });
  onTestFinished(() => processor.dispose());
  return processor;
}

const shows = (seen, what) => until(() => seen.at(-1) === what);
const moreFrames = (seen, count, { length } = seen) => until(() => seen.length >= length + count);

describe.for([
  ['page', {}],
  ['worker', { worker }],
])('with its graph in the %s', ([thread, options]) => {
  test('a LiveKit track sends the person and never the room, through a change of camera', async () => {
    const processor = processorOf(buildEffects, options);
    const local = new LocalVideoTrack(await cameraOn('astronaut'), undefined, true);
    await local.setProcessor(processor);
    const sent = local.mediaStreamTrack;
    expect(sent).toBe(processor.processedTrack);
    const seen = watch(sent);
    await shows(watch(await loopback(sent)), 'person');

    // As publishing does.
    const peer = new RTCPeerConnection();
    onTestFinished(() => peer.close());
    local.sender = peer.addTrack(sent);
    await local.replaceTrack(await cameraOn('hopper'));
    const { length } = seen;
    await until(() => seen.includes('nothing', length) && seen.at(-1) === 'person');
    expect(local.sender.track).toBe(sent);
    expect(seen).not.toContain('room');
    expect(await processor.stats()).toMatchObject({ thread, models: [{ name: 'personMask' }] });

    await local.stopProcessor();
    expect([sent.readyState, local.mediaStreamTrack.readyState]).toEqual(['ended', 'live']);
    await moreFrames(watch(local.mediaStreamTrack), 12);
  });

  test('it changes effect on one track, and rests the model while none needs it', async () => {
    const processor = processorOf(buildEffects, { ...options, effect: 'none' });
    expect(await processor.check()).toEqual({ available: true, thread });
    const seen = watch(await processor.start(await cameraOn('astronaut')));
    await moreFrames(seen, 3);
    expect(seen).toContain('room');
    expect((await processor.stats()).models).toMatchObject([{ runs: 0 }]);

    await processor.setEffect('replace');
    await shows(seen, 'person');
    expect(seen.slice(seen.indexOf('nothing'))).not.toContain('room');

    await processor.setEffect('none');
    await shows(seen, 'room');
    const [{ runs }] = (await processor.stats()).models;
    await moreFrames(seen, 5);
    const stats = await processor.stats();
    // One run may have been under way.
    expect(stats.models[0].runs - runs).toBeLessThanOrEqual(1);
    expect(
      Math.min(stats.framesIn, stats.framesOut, stats.frameTime, stats.models[0].runTime),
    ).toBeGreaterThan(0);

    await expectError(() => processor.setEffect('unknown'), 'INVALID_ARGUMENT', 'Return the node to send');
  });
});

test.for([
  [{}],
  [{ inputFrameBufferType: 'videoframe', outputFrameBufferContextType: 'bitmaprenderer' }],
  [{ inputFrameBufferType: 'video' }],
])("Twilio's track sends the person and never the room, with %j", async ([options]) => {
  const local = new Twilio.LocalVideoTrack(await cameraOn('hopper'));
  onTestFinished(() => void local.stop());
  mount(local.attach());
  local.addProcessor(processorOf(buildEffects, { worker }), options);
  const seen = watch(local.processedTrack);
  await shows(seen, 'person');
  expect(seen).not.toContain('room');
});

test('the room stays hidden when the model is missing', async () => {
  const model = personModel({ runtime: RUNTIME, model: '/mediapipe/none.tflite' });
  const processor = processorOf((camera) => buildEffects(camera, model));
  expect(await processor.check()).toMatchObject({ available: false, error: { code: 'LOAD_FAILED' } });
  const failure = event(
    processor.on('error', () => {}),
    'error',
  );
  const seen = watch(await processor.start(await cameraOn('hopper')));
  expect(await failure).toMatchObject({ code: 'LOAD_FAILED' });
  await moreFrames(seen, 3);
  expect(new Set(seen)).toEqual(new Set(['nothing']));
});

test('the room stays hidden through a lost context', async () => {
  const { context } = setUp();
  const seen = watch(await processorOf(buildEffects, { context }).start(await cameraOn('hopper')));
  await shows(seen, 'person');
  loseGl(context.gl);
  await event(context, 'restored');
  const { length } = seen;
  await until(() => seen.includes('nothing', length) && seen.at(-1) === 'person');
  expect(seen).not.toContain('room');
});

test('nothing is sent while an effect loads, or after it has failed', async () => {
  let settle;
  const slow = () => new Promise((resolve, reject) => (settle = { resolve, reject }));
  const processor = processorOf((camera) => (effect) => (effect === 'slow' ? slow() : camera), {
    effect: 'none',
  });
  const seen = watch(await processor.start(await cameraOn('hopper')));
  await shows(seen, 'room');
  const change = processor.setEffect('slow');
  async function passed() {
    const { framesIn } = await processor.stats();
    await until(async () => (await processor.stats()).framesIn > framesIn + 3);
  }
  await passed();
  const { framesOut } = await processor.stats();
  await passed();
  settle.reject(new Error('No backdrop.'));
  await expectError(() => change, 'CALLBACK_FAILED', 'No backdrop');
  await passed();
  expect(await processor.stats()).toMatchObject({ framesOut });

  const overtaken = processor.setEffect('slow');
  await passed();
  await processor.setEffect('none');
  settle.resolve(await Picture.load(flat(16, 9, KEY)));
  await overtaken;
  await moreFrames(seen, 3);
  expect(seen).not.toContain('nothing');
});

test('it runs on the page where frames cannot reach a worker', async () => {
  without('MediaStreamTrackProcessor', 'MediaStreamTrackGenerator');
  const processor = processorOf(buildEffects, { worker });
  const seen = watch(await processor.start(await cameraOn('hopper')));
  await shows(seen, 'person');
  expect(seen).not.toContain('room');
  expect(await processor.stats()).toMatchObject({ thread: 'page' });
});

test('a worker that does not load is reported, and the page takes over', async () => {
  const processor = processorOf(buildEffects, { worker: () => new Worker('/mediapipe/none.js') });
  const failure = event(processor, 'error');
  expect(await processor.check()).toEqual({ available: true, thread: 'page' });
  expect(await failure).toMatchObject({ code: 'LOAD_FAILED' });
});

test("the guide's example blurs the room and not the face", async () => {
  onTestFinished(() => example.dispose());
  const camera = await cameraOn('hopper');
  const details = (image) => ({
    room: detailIn(image, [8, 8, 48, 100]),
    face: detailIn(image, [150, 65, 40, 40]),
  });
  const [sharp, seen] = [watch(camera, details), watch(await example.start(camera), details)];
  await until(() => sharp.length && seen.at(-1)?.face > 0.8 * sharp[0].face);
  expect(Math.max(...seen.map(({ room }) => room))).toBeLessThan(0.1 * sharp[0].room);
});

test('a photo under a mask is the frame that the model saw, whatever stills the camera has', async () => {
  const { context } = setUp();
  const camera = await Camera.open({ context, size: [160, 90] });
  const everyone = { inputSize: 8, run: () => ({ data: Uint8Array.of(255), width: 1, height: 1 }) };
  const stills = spyOn(ImageCapture.prototype, 'takePhoto');
  const photo = await camera.takePhoto(personMask(camera, everyone, { maxAge: 600 }));
  camera.dispose();
  expect([photo.width, photo.height, stills.mock.calls]).toEqual([160, 90, []]);
});

test('misuse gets coded errors', async () => {
  await expectError(() => createTrackProcessor(), 'INVALID_ARGUMENT', 'Pass a function');
  await expectError(
    () => createTrackProcessor((camera) => camera, { bogus: 1 }),
    'INVALID_ARGUMENT',
    'bogus',
  );
  const processor = processorOf((camera) => camera);
  await expectError(() => processor.start(new MediaStream()), 'INVALID_ARGUMENT', 'video track');
  await expectError(() => processor.preload({ bogus: 1 }), 'INVALID_ARGUMENT', 'bogus');
  processor.dispose();
  await expectError(() => processor.preload(), 'DISPOSED', 'TrackProcessor');
});
