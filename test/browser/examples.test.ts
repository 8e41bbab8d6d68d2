// The manual's examples that run on a page.
import { Picture, Sound, StreamSink } from 'framepipe';
import { packAlphaVideo } from 'framepipe/player';
import { expect, onTestFinished, test, vi } from 'vitest';
import { showGifts } from '../../examples/gifts.js';
import { joinCall } from '../../examples/green-screen.js';
import { showWall } from '../../examples/live-wall.js';
import { editPhoto } from '../../examples/photo-editor.js';
import { openStudio } from '../../examples/studio.js';
import { broadcast } from '../../examples/whip.js';
import { bufferOf, sine } from '../support/beeps.js';
import { flat, paint, pixelAt } from '../support/images.js';
import { collect, decodeFrames, loopback } from '../support/live.js';
import { canvasWith, click, createCanvas, liveStream, mount, pixelsOf, screenshot } from '../support/page.js';
import { spyOn } from '../support/stubs.js';

const [RED, GREEN, BLUE, WHITE] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [255, 255, 255],
];

// The examples work at their real sizes, which takes a software renderer on a busy machine seconds a frame.
vi.setConfig({ testTimeout: 300_000 });
const until = (condition) => vi.waitUntil(condition, { timeout: 120_000 });

const png = (image) => new Promise((resolve) => canvasWith(image).toBlob(resolve));
const plain = (width, height, color) => flat(width, height, [...color, 255]);
const create = (name, properties) => mount(Object.assign(document.createElement(name), properties));

/** Whether an image has these colours at these points, which are in 0…1. */
const has = (image, spots, tolerance) =>
  spots.every(([u, v, color]) => {
    const pixel = pixelAt(image, Math.floor(u * image.width), Math.floor(v * image.height));
    return color.every((level, channel) => Math.abs(level - pixel[channel]) <= tolerance);
  });

const shows = (canvas, spots) => until(() => has(pixelsOf(canvas), spots, 2));

/** For a WebGL canvas, which can be read only from the page, with what lies behind it. */
const pageShows = (canvas, spots) => until(async () => has(await screenshot(canvas), spots, 6));

function drag(slider, value) {
  slider.value = value;
  slider.dispatchEvent(new Event('input'));
}

test('the first graph shows a vignetted photo, and its slider takes the colour out', async () => {
  spyOn(globalThis, 'fetch').mockResolvedValue(new Response(await png(plain(64, 64, RED))));
  const canvas = mount(createCanvas(64, 64));
  const slider = create('input', { type: 'range' });
  await import('../../examples/first-graph.js');
  await shows(canvas, [[0.5, 0.5, RED]]);
  expect(pixelAt(pixelsOf(canvas), 0, 0)[0]).toBeLessThan(16);
  drag(slider, 0);
  await shows(canvas, [[0.5, 0.5, [54, 54, 54]]]);
});

test('a gift plays after a broken one, over the page, with its avatar, and stops', async () => {
  const art = paint(96, 64, (x) => (x < 64 ? [...RED, 255] : [0, 0, 0, 0]));
  const slots = [{ name: 'avatar', size: [32, 32], at: [0, 0, 32, 32] }];
  const { file } = await packAlphaVideo(Array(120).fill(art), { frameRate: 2, slots });
  const user = { id: '1', name: 'Ada', photoUrl: URL.createObjectURL(await png(plain(8, 8, GREEN))) };
  const warn = spyOn(console, 'warn').mockImplementation(() => {});
  const canvas = mount(createCanvas(96, 64));
  canvas.style.background = 'blue';

  const socket = {};
  const stop = showGifts(canvas, socket);
  const send = (blob) =>
    socket.onmessage({ data: JSON.stringify({ url: URL.createObjectURL(blob), price: 1, user }) });
  const sent = [send(new Blob(['not a gift'])), send(file)];
  const spots = [
    [0.15, 0.25, GREEN],
    [0.5, 0.75, RED],
    [0.9, 0.5, BLUE],
  ];
  await pageShows(canvas, spots);
  stop();
  await Promise.all(sent);
  await pageShows(canvas, [[0.5, 0.75, BLUE]]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('failed')]]);
});

test('the wall gives each stream a tile, and clears one whose connection is cut', async () => {
  const colors = ['red', 'lime', 'blue'];
  const streams = await Promise.all(colors.map((color) => liveStream({ color, seconds: 5 })));
  const canvas = mount(createCanvas(128, 128));
  canvas.style.background = 'white';
  onTestFinished(
    showWall(
      canvas,
      streams.map(({ url }) => url),
    ),
  );
  const tiles = (...colors) =>
    colors.map((color, index) => [0.25 + (index % 2) / 2, 0.25 + (index >> 1) / 2, color]);
  await pageShows(canvas, tiles(RED, GREEN, BLUE, WHITE));
  await streams[1].stop();
  await pageShows(canvas, tiles(RED, WHITE, BLUE, WHITE));
});

test("a call carries the backdrop in place of the camera's green, mirrored only in the preview", async () => {
  const backdrop = await png(paint(160, 90, (x) => [...(x < 80 ? RED : BLUE), 255]));
  const preview = mount(createCanvas(160, 90));
  const peer = new RTCPeerConnection();
  onTestFinished(() => peer.close());
  const stop = await joinCall(peer, preview, backdrop);
  onTestFinished(stop);
  const tracks = peer.getSenders().map(({ track }) => track);
  expect(tracks.map(({ kind }) => kind)).toEqual(['video', 'audio']);

  const sides = (left, right) => [
    [0.1, 0.8, left],
    [0.9, 0.8, right],
  ];
  const received = collect(await loopback(tracks[0]));
  await until(() => received.length && has(received.at(-1), sides(RED, BLUE), 32));
  await shows(preview, sides(BLUE, RED));
  stop();
  expect(tracks.map(({ readyState }) => readyState)).toEqual(['ended', 'ended']);
});

test("the editor's sliders come from the filters, and its export has the photo's size", async () => {
  const canvas = mount(createCanvas(105, 3));
  const panel = create('form');
  const editor = await editPhoto(await png(plain(2100, 60, [40, 60, 80])), canvas, panel);
  onTestFinished(editor.close);
  const names = Array.from(panel.elements, ({ name }) => name);
  expect(names.slice(0, 4)).toEqual(['angle', 'exposure', 'temperature', 'tint']);
  await shows(canvas, [[0.5, 0.5, [40, 60, 80]]]);

  drag(panel.elements.exposure, 1);
  const doubled = [[0.5, 0.5, [58, 85, 111]]];
  await shows(canvas, doubled);
  const file = await editor.save();
  const saved = pixelsOf(await createImageBitmap(file));
  expect([file.type, saved.width, saved.height, has(saved, doubled, 2)]).toEqual([
    'image/jpeg',
    2100,
    60,
    true,
  ]);
});

test('the studio takes its preview to the program, and records both', async () => {
  const [host, slides] = await Promise.all([RED, BLUE].map((color) => Picture.load(plain(16, 9, color))));
  const [preview, program] = [1, 2].map(() => mount(createCanvas(160, 90)));
  const [microphone, music] = await Promise.all(
    [400, 1000].map((hertz) => Sound.open(bufferOf(1, sine(hertz)))),
  );
  onTestFinished(() => [microphone, music].forEach((sound) => sound.dispose()));
  await click();
  await Promise.all([microphone, music].map((sound) => Object.assign(sound, { loop: true }).play()));
  const studio = await openStudio({ host, slides, microphone, music }, { preview, program });
  const talk = [[0.3, 0.3, RED]];
  const demo = [
    [0.3, 0.3, BLUE],
    [0.85, 0.85, RED],
  ];
  await shows(program, talk);
  await shows(preview, demo);

  const { channels } = studio;
  await until(() => channels.microphone.level.peak > 0.2);
  expect(channels.music.level.peak).toBe(0);
  await studio.take();
  await until(() => channels.music.level.peak > 0.07);
  studio.cue(studio.scenes.talk);
  await shows(program, demo);
  await shows(preview, talk);
  const frames = await decodeFrames(await studio.finish(), [1280, 720]);
  expect([has(frames[0], talk, 6), has(frames.at(-1), demo, 6)]).toEqual([true, true]);
});

test('a still is broadcast by WHIP, to a peer that answers as RFC 9725 says', async () => {
  const picture = await Picture.load(plain(64, 64, RED));
  const sink = picture.pipe(new StreamSink({ frameRate: 30 }));
  const server = new RTCPeerConnection();
  onTestFinished(() => void [sink.dispose(), picture.dispose(), server.close()]);
  const arrived = new Promise((resolve) => (server.ontrack = ({ track }) => resolve(track)));
  const requests = [];
  spyOn(window, 'fetch').mockImplementation(async (url, { method, headers, body }) => {
    requests.push([method, new URL(url).pathname, headers.Authorization]);
    if (method === 'DELETE') return new Response();
    await server.setRemoteDescription({ type: 'offer', sdp: body });
    await server.setLocalDescription();
    await until(() => server.localDescription.sdp.includes('a=candidate'));
    const answer = new Response(server.localDescription.sdp, {
      status: 201,
      headers: { Location: '/session' },
    });
    return Object.defineProperty(answer, 'url', { value: url });
  });
  const end = await broadcast(`${location.origin}/whip`, [sink.track], 'key');
  const frames = collect(await arrived);
  await until(() => frames.length > 5);
  await end();
  expect(has(frames.at(-1), [[0.5, 0.5, RED]], 12)).toBe(true);
  expect(requests).toEqual([
    ['POST', '/whip', 'Bearer key'],
    ['DELETE', '/session', 'Bearer key'],
  ]);
});
