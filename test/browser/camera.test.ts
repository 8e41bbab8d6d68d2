import { Camera, capture, defineFilter, Movie, VideoSource } from 'framepipe';
import { addBlend, gaussianBlur } from 'framepipe/filters';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { maxDifference, psnr } from '../support/compare.js';
import { expectError, recorder } from '../support/graph.js';
import { flat, letterF, levelsOf, paint, turnClockwise } from '../support/images.js';
import { hasFrameStreams, hasGreenGround, NO_FRAME_STREAMS, scriptedTrack } from '../support/live.js';
import { numbered, numberOf, upTo } from '../support/numbered.js';
import { canvasWith, encodeMovie, setUp } from '../support/page.js';
import { spyOn, stubGlobal, without } from '../support/stubs.js';
import { event, nextTask, until } from '../support/waiting.js';

const NO_STILLS = 'There is no ImageCapture.';
const size = [160, 120];
const { mediaDevices } = navigator;
const getUserMedia = mediaDevices.getUserMedia.bind(mediaDevices);
const redOnly = defineFilter({ name: 'redOnly', glsl: 'return vec3(image.g, 0.0, 0.0);' });

/** Notes every track that the browser hands out. `check` may refuse or delay a request. Any facing is granted. */
function watchDevices(check) {
  const tracks = [];
  spyOn(mediaDevices, 'getUserMedia').mockImplementation(async (constraints) => {
    await check?.(constraints, tracks);
    const stream = await getUserMedia({
      ...constraints,
      video: { ...constraints.video, facingMode: undefined },
    });
    tracks.push(...stream.getTracks());
    return stream;
  });
  return () => tracks.map((track) => track.readyState);
}

const stillOf = (image) => new Promise((resolve) => canvasWith(image).toBlob(resolve));

/** Gives the page an `ImageCapture` whose stills come from `take`. */
function stubStills(take) {
  const takePhoto = vi.fn(take);
  stubGlobal(
    'ImageCapture',
    class {
      getPhotoCapabilities = async () => ({});
      takePhoto = takePhoto;
    },
  );
  return takePhoto;
}

const isLive = (track) => track.readyState === 'live';
const busy = () => new DOMException('In use', 'NotReadableError');

describe("the browser's made-up camera", () => {
  test.for(['planes', 'whole', 'a video element'])(
    'gives moving frames by %s, and is released',
    async (route, { skip }) => {
      skip(route !== 'a video element' && !hasFrameStreams, NO_FRAME_STREAMS);
      if (route === 'a video element') without('MediaStreamTrackProcessor');
      const states = watchDevices();
      const videoFrames = route === 'whole' ? route : undefined;
      const camera = await Camera.open({ context: setUp().context, size, audio: true, videoFrames });
      const first = await capture(camera);
      expect([first.width, first.height, levelsOf(first, 3)]).toEqual([...size, [255]]);
      if (hasGreenGround(camera))
        expect([first.data.at(-4) < 30, first.data.at(-3) > 100]).toEqual([true, true]);
      const target = camera.pipe(recorder());
      await until(() => target.times.length > 5);
      await until(async () => maxDifference(await capture(camera), first) > 50);
      expect([camera.audioTrack.kind, states()]).toEqual(['audio', ['live', 'live']]);
      camera.dispose();
      camera.dispose();
      expect(states()).toEqual(['ended', 'ended']);
    },
  );

  test("case 29: through a video element, frames keep coming in a hidden tab, on a worker's clock", async () => {
    without('MediaStreamTrackProcessor');
    const camera = await Camera.open({ context: setUp().context, size });
    const target = camera.pipe(recorder());
    const stopped = spyOn(Worker.prototype, 'terminate');
    spyOn(HTMLVideoElement.prototype, 'requestVideoFrameCallback').mockReturnValue(0);
    spyOn(window, 'setInterval').mockReturnValueOnce(0);
    spyOn(document, 'hidden', 'get').mockReturnValue(true);
    document.dispatchEvent(new Event('visibilitychange'));
    await until(() => target.times.length > 10);
    camera.dispose();
    expect(stopped).toHaveBeenCalledOnce();
  });

  test('switches devices with no break, and keeps its size and microphone', async ({ skip }) => {
    const camera = await Camera.open({ context: setUp().context, size, audio: true });
    const { track, audioTrack } = camera;
    const other = (await Camera.devices()).find(({ deviceId }) => deviceId !== camera.deviceId);
    skip(!other, 'There is only one camera.');
    const target = camera.pipe(recorder());
    const stamps = [];
    camera.on('frame', ({ timestamp }) => stamps.push(timestamp));
    await event(camera, 'frame');
    const switching = camera.switchTo({ deviceId: other.deviceId });
    expect([track.readyState, (await capture(camera)).width]).toEqual(['live', 160]);
    await switching;
    await event(camera, 'frame');
    expect([camera.deviceId, camera.width, track.readyState, audioTrack.readyState]).toEqual([
      other.deviceId,
      160,
      'ended',
      'live',
    ]);
    expect(stamps).toEqual([...new Set(stamps)].sort((a, b) => a - b));
    camera.context.render();
    expect(target.times.map((time) => Math.round(time * 1e6))).toEqual(expect.arrayContaining(stamps));
  });

  test('switches on a phone, which runs one camera at a time, and goes back if the other is busy', async () => {
    const states = watchDevices(({ video }, tracks) => {
      if (video.facingMode?.exact === 'user' || tracks.some(isLive)) throw busy();
    });
    const camera = await Camera.open({ context: setUp().context, size });
    await camera.switchTo({ facing: 'environment' });
    expect(states()).toEqual(['ended', 'live']);
    await expectError(() => camera.switchTo({ facing: 'user' }), 'CAMERA_BUSY', /other programs/);
    await event(camera, 'frame');
    expect(states()).toEqual(['ended', 'ended', 'live']);
  });

  test('on a phone, a switch that overtakes another half way still gets its camera', async () => {
    let overtaking;
    const states = watchDevices(async ({ video }, tracks) => {
      if (tracks.some(isLive)) throw busy();
      if (video.facingMode?.exact === 'user')
        overtaking = camera.switchTo({ size: [320, 240], facing: 'environment' });
      // The later request is the slower.
      else if (overtaking && video.facingMode) await until(() => tracks.length > 2);
      if (tracks.some(isLive)) throw busy();
    });
    const camera = await Camera.open({ context: setUp().context, size });
    await expectError(() => camera.switchTo({ facing: 'user' }), 'ABORTED', /aborted/);
    await overtaking;
    expect([camera.width, states().filter((state) => state === 'live')]).toEqual([320, ['live']]);
  });

  test('a camera that the browser ends to start the next is not reported as unplugged', async () => {
    const camera = await Camera.open({ context: setUp().context, size });
    const ended = vi.fn();
    camera.on('ended', ended).on('error', ended);
    watchDevices(() => (camera.track.stop(), nextTask(200)));
    await camera.switchTo({ facing: 'environment' });
    expect(ended).not.toHaveBeenCalled();
  });

  test('facing comes before size, and is given up where no camera has it', async () => {
    const asked = spyOn(mediaDevices, 'getUserMedia');
    const camera = await Camera.open({ context: setUp().context, size, facing: 'left' });
    expect(asked.mock.calls.map(([{ video }]) => video.facingMode)).toEqual([{ exact: 'left' }, undefined]);
    expect(camera.width).toBe(160);
  });

  test('a change of size keeps the camera, which is still named once it has ended', async ({ skip }) => {
    const camera = await Camera.open({ context: setUp().context, size });
    const { deviceId } = (await Camera.devices()).at(-1);
    skip(!camera.deviceId, 'The camera has no id.');
    await camera.switchTo({ deviceId });
    await camera.switchTo({ size: [80, 60] });
    await camera.switchTo({ size: [640, 480] });
    expect([camera.width, camera.height]).toEqual([640, 480]);
    camera.dispose();
    expect(camera.deviceId).toBe(deviceId);
  });

  test('two nodes read one camera at different sizes, as whole frames', async () => {
    const options = { context: setUp().context, videoFrames: 'whole' };
    const cameras = [
      await Camera.open({ ...options, size: [640, 480] }),
      await Camera.open({ ...options, size }),
    ];
    const times = cameras.map((camera) => camera.pipe(recorder()).times);
    await until(() => times.every(({ length }) => length > 5));
    expect(cameras.map(({ track }) => track.readyState)).toEqual(['live', 'live']);
  });

  test('one that is turned off stays off, through a switch and in a photo', async () => {
    const camera = await Camera.open({ context: setUp().context, size });
    const brightest = (image) => Math.max(...[0, 1, 2].map((channel) => levelsOf(image, channel).at(-1)));
    camera.track.enabled = false;
    await camera.switchTo({ facing: 'environment' });
    const takePhoto = stubStills(async () => stillOf(flat(8, 8, [255, 255, 255])));
    expect([camera.track.enabled, brightest(await capture(camera))]).toEqual([false, 0]);
    expect([brightest(await camera.takePhoto()), takePhoto.mock.calls]).toEqual([0, []]);
    camera.track.enabled = true;
    await until(async () => brightest(await capture(camera)) > 100);
  });

  test('photos that are asked for at once are taken in turn, and all at full size', async () => {
    const camera = await Camera.open({ context: setUp().context, size });
    let exposing = 0;
    stubStills(async () => {
      if (exposing++) throw new DOMException('In use', 'UnknownError');
      return stillOf(flat(320, 240, [9, 9, 9])).finally(() => (exposing = 0));
    });
    const photos = await Promise.all(upTo(3).map(() => camera.takePhoto()));
    expect(photos.map(({ width }) => width)).toEqual([320, 320, 320]);
  });

  test('of several switches the last wins, and no camera is left open', async () => {
    const states = watchDevices();
    const { context } = setUp();
    const camera = await Camera.open({ context, size });
    const lost = camera.switchTo({ size: [320, 240] });
    const won = camera.switchTo({ size: [120, 90] });
    await expectError(() => lost, 'ABORTED', /aborted/);
    await won;
    expect(camera.width).toBe(120);
    const pending = camera.switchTo({ size });
    camera.dispose();
    await expectError(() => pending, 'DISPOSED', /Camera/);
    const aborter = new AbortController();
    const opening = Camera.open({ context, size, audio: true, signal: aborter.signal });
    aborter.abort();
    await expectError(() => opening, 'ABORTED', /aborted/);
    await until(() => states().join() === Array(5).fill('ended').join());
  });

  test('takePhoto runs a full-size still through the graph, unseen by targets', async ({ skip }) => {
    skip(!globalThis.ImageCapture, NO_STILLS);
    const camera = await Camera.open({ context: setUp().context, size });
    const look = camera.pipe(redOnly());
    const widths = new Set();
    look.pipe({ receive: ({ framebuffer }) => widths.add(framebuffer.width) });
    const photo = await camera.takePhoto(look);
    expect([photo.width > 160, levelsOf(photo, 0).at(-1) > 100, levelsOf(photo, 1)]).toEqual([
      true,
      true,
      [0],
    ]);
    await event(camera, 'frame');
    expect([[...widths], (await capture(look)).width]).toEqual([[160], 160]);
  });
});

describe('errors', () => {
  test.for([
    ['NotAllowedError', 'CAMERA_DENIED', /Allow it/],
    ['NotReadableError', 'CAMERA_BUSY', /Close other/],
    ['NotFoundError', 'CAMERA_MISSING', /Plug one in/],
    ['TypeError', 'INVALID_ARGUMENT', /constraints/],
  ])('%s is %s', async ([name, code, message]) => {
    spyOn(mediaDevices, 'getUserMedia').mockRejectedValue(new DOMException('', name));
    await expectError(() => Camera.open({ context: setUp().context }), code, message);
  });

  test.for([
    ['NotFoundError', 'audio', 'MICROPHONE_MISSING', /^The microphone was not found/],
    ['NotReadableError', 'audio', 'MICROPHONE_BUSY', /^The microphone could not/],
    ['NotFoundError', 'video', 'CAMERA_MISSING', /^The camera was not found/],
  ])('%s of the %s device is %s, and leaves nothing open', async ([name, kind, code, message]) => {
    const states = watchDevices((constraints) => {
      if (constraints[kind]) throw new DOMException('', name);
    });
    await expectError(() => Camera.open({ context: setUp().context, audio: true }), code, message);
    expect(states()).not.toContain('live');
  });

  test('a camera that goes as it is opened takes its microphone with it', async () => {
    const stream = await getUserMedia({ video: true, audio: true });
    stream.getVideoTracks()[0].stop();
    spyOn(mediaDevices, 'getUserMedia').mockResolvedValue(stream);
    await expectError(
      () => Camera.open({ context: setUp().context, audio: true }),
      'CAMERA_UNPLUGGED',
      /again/,
    );
    expect(stream.active).toBe(false);
  });

  test('a track whose <video> may not play is PLAYBACK_BLOCKED, not unplugged', async () => {
    without('MediaStreamTrackProcessor');
    const states = watchDevices();
    spyOn(HTMLMediaElement.prototype, 'play').mockRejectedValue(new DOMException('', 'NotAllowedError'));
    await expectError(() => Camera.open({ context: setUp().context }), 'PLAYBACK_BLOCKED', /click/);
    expect(states()).toEqual(['ended']);
  });

  test('a first frame that cannot be read is a coded error', async ({ skip }) => {
    skip(!hasFrameStreams, NO_FRAME_STREAMS);
    spyOn(VideoFrame.prototype, 'copyTo').mockRejectedValue(new DOMException('', 'InvalidStateError'));
    await expectError(() => Camera.open({ context: setUp().context }), 'INVALID_FRAME', /whole/);
  });

  test('a switch to a picture that is too large for the GPU leaves the old camera running', async () => {
    const camera = await Camera.open({ context: setUp().context, size });
    const { track, sendUntil } = scriptedTrack();
    const wide = flat(camera.context.gpu.device.maxTextureSize + 2, 2, [0, 0, 0]);
    await expectError(() => sendUntil(camera.switchTo(track), wide, 0), 'TOO_LARGE', /GPU/);
    await event(camera, 'frame');
    expect(camera.width).toBe(160);
  });

  test('an unknown device or option changes nothing', async () => {
    const { context } = setUp();
    const camera = await Camera.open({ context, size });
    await expectError(() => camera.switchTo({ deviceId: 'gone' }), 'CAMERA_MISSING', /Camera.devices/);
    await expectError(() => camera.switchTo({ facing: 'back' }), 'INVALID_ARGUMENT', /environment/);
    await expectError(() => camera.switchTo(new MediaStream()), 'INVALID_ARGUMENT', /no live video/);
    await expectError(() => Camera.from(7, { context }), 'INVALID_ARGUMENT', /MediaStream/);
    const odd = { odd: true };
    const calls = [
      Camera.open(odd),
      Camera.open(null),
      Camera.devices(odd),
      camera.switchTo({}, odd),
      camera.takePhoto(camera, odd),
    ];
    for (const { reason } of await Promise.allSettled(calls)) expect(reason.code).toBe('INVALID_ARGUMENT');
    await expectError(() => new VideoSource(document.createElement('video'), odd), 'INVALID_ARGUMENT', /odd/);
    await event(camera, 'frame');
  });

  test('an unplugged camera says so, holds its frame, and can be replaced', async () => {
    const { context, errors } = setUp();
    const { track, sendUntil, end } = scriptedTrack();
    spyOn(mediaDevices, 'getUserMedia').mockResolvedValueOnce(new MediaStream([track]));
    const opening = Camera.open({ context, size });
    await nextTask();
    const camera = await sendUntil(opening, letterF(), 0);
    await Promise.all([event(camera, 'ended'), end()]);
    expect(errors.splice(0)).toMatchObject([{ code: 'CAMERA_UNPLUGGED' }]);
    expect(maxDifference(await capture(camera), letterF())).toBe(0);
    await camera.switchTo();
    expect(camera.width).toBe(160);
  });
});

describe("the caller's own stream", () => {
  async function follow() {
    const script = scriptedTrack();
    const camera = Camera.from(new MediaStream([script.track]), { context: setUp().context });
    const show = (...frame) => script.show(camera, ...frame);
    return { ...script, camera, show };
  }

  test('case 18: size and rotation follow the frames, not the settings', async () => {
    const { camera, track, show } = await follow();
    spyOn(track, 'getSettings').mockReturnValue({ width: 720, height: 1280 });
    const sizes = [];
    camera.on('resize', ({ width, height }) => sizes.push([width, height]));
    const F = letterF();
    const turns = [
      [F, {}, F],
      [turnClockwise(F), {}, turnClockwise(F)],
      ...(hasFrameStreams ? [[F, { rotation: 270 }, turnClockwise(F, 270)]] : []),
      [F, {}, F],
    ];
    for (const [index, [sent, init, expected]] of turns.entries()) {
      await show(sent, index, init);
      expect(maxDifference(await capture(camera), expected)).toBe(0);
    }
    expect(sizes).toEqual([
      [24, 32],
      [32, 24],
      [24, 32],
    ]);
  });

  test('case 34: blended with a movie that has ended, it keeps moving', async () => {
    const { camera, show } = await follow();
    const movie = await Movie.open(await encodeMovie([flat(16, 16, [0, 0, 0])]), { context: camera.context });
    await Promise.all([event(movie, 'ended'), movie.play()]);
    const blend = camera.pipe(addBlend(), 0);
    movie.pipe(blend, 1);
    const target = blend.pipe(recorder({ pixels: true }));
    for (const index of upTo(5)) await show(numbered(index), index);
    camera.context.render();
    const numbers = (await Promise.all(target.frames)).map((frame) => numberOf(frame));
    expect(hasFrameStreams ? numbers : [...new Set(numbers)]).toEqual(upTo(5));
  });

  test('is left running on dispose, and its end is no error', async () => {
    const [first, second] = [await follow(), await follow()];
    await second.show(letterF(), 0);
    first.camera.dispose();
    expect(first.track.readyState).toBe('live');
    await Promise.all([event(second.camera, 'ended'), second.end()]);
  });

  test('sound that has ended is passed over', async () => {
    const stream = await getUserMedia({ video: true, audio: true });
    onTestFinished(() => stream.getTracks().forEach((track) => track.stop()));
    stream.getAudioTracks()[0].stop();
    expect(Camera.from(stream, { context: setUp().context }).audioTrack).toBeUndefined();
  });

  test('in a VideoSource, time passes though its frames have none', async () => {
    const srcObject = await getUserMedia({ video: true });
    onTestFinished(() => srcObject.getTracks()[0].stop());
    const video = Object.assign(document.createElement('video'), { muted: true, srcObject });
    const request = video.requestVideoFrameCallback.bind(video);
    video.requestVideoFrameCallback = (callback) => request((now) => callback(now, { mediaTime: 0 }));
    const source = new VideoSource(video, { context: setUp().context });
    await video.play();
    const times = [];
    source.on('frame', ({ time }) => times.push(time));
    await until(() => times.length > 5);
    expect(times.at(-1)).toBeGreaterThan(times[0]);
  });

  test('timestamps keep rising when the new track starts its clock afresh', async ({ skip }) => {
    skip(!hasFrameStreams, NO_FRAME_STREAMS);
    const { camera, show } = await follow();
    const stamps = [];
    camera.on('frame', ({ timestamp }) => stamps.push(timestamp));
    await show(letterF(), 5e6);
    const next = scriptedTrack();
    await Promise.all([camera.switchTo(next.track), next.send(letterF(), 0)]);
    await Promise.all([event(camera, 'frame'), next.send(letterF(), 40_000)]);
    expect(stamps).toEqual([5e6, 5_001_000, 5_041_000]);
  });

  test('a still screen comes back after a lost context', async () => {
    const { camera, show } = await follow();
    await show(letterF(), 0);
    const loser = camera.context.gl.getExtension('WEBGL_lose_context');
    await Promise.all([event(camera.context, 'lost'), loser.loseContext()]);
    setTimeout(() => loser.restoreContext());
    await event(camera.context, 'restored');
    expect(maxDifference(await capture(camera), letterF())).toBe(0);
  });

  test('a photo looks like its preview, and is the live frame where there are no stills', async () => {
    const { camera, show } = await follow();
    const edge = (width) => paint(width, width / 2, (x) => Array(3).fill(x < width / 2 ? 0 : 255));
    await show(edge(64), 0);
    const soft = camera.pipe(gaussianBlur({ blurRadiusInPixels: 5 }));
    const preview = await capture(soft);
    expect(maxDifference(await camera.takePhoto(soft), preview)).toBe(0);

    stubStills(() => stillOf(edge(256)));
    const photo = await camera.takePhoto(soft);
    const reduced = await capture(await setUp().picture(photo), { size: [64, 32] });
    expect([photo.width, psnr(reduced, preview) > 40]).toEqual([256, true]);
  });
});
