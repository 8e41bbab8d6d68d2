import { capture, createContext } from 'framepipe';
import { AlphaVideo, GiftPlayer, packAlphaVideo } from 'framepipe/player';
import peer from 'video-animation-player';
import { psnr } from '../../test/support/compare.js';
import { paint } from '../../test/support/images.js';
import { createCanvas, pixelsOf } from '../stage.js';
import { createFloor, demux } from './floor.js';

const Vap = peer.default ?? peer;
const stage = document.getElementById('stage');

/** Reading a pixel waits until the frame has really been drawn. */
function finish(gl) {
  gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
}

/**
 * Each makes a player. Its `play` resolves at the gift's end, and calls `drawn` with the frame's number and
 * the GL context after each draw.
 */
const PLAYERS = {
  Framepipe({ size, shared }) {
    const canvas = stage.appendChild(createCanvas(size));
    const context = createContext(shared ? {} : { canvas });
    const player = new GiftPlayer(canvas, { context });
    async function play(url, metadata, drawn) {
      let { draws } = context.stats;
      let index = 0;
      const look = () => {
        if (context.stats.draws > draws) drawn(index, context.gpu.device.gl);
        draws = context.stats.draws;
      };
      player.once('start', ({ video }) => {
        look();
        // A frame counts only if it was drawn before the next one took its place.
        video.on('frame', (frame) => (look(), (index = frame.index)));
      });
      const { error } = await player.play(url, { metadata, end: 'hold' });
      if (error) throw error;
      look();
    }
    return { play, stop: () => player.clear(), dispose: () => (canvas.remove(), context.dispose()) };
  },

  'video-animation-player'({ size: [width, height], accurate }) {
    const player = Vap();
    const play = (src, config, drawn) =>
      new Promise((resolve, onLoadError) => {
        player.play({ container: stage, src, config, width, height, mute: true, accurate, onLoadError });
        player.on('ended', resolve);
        // It tells of a frame just before it draws it.
        player.on('frame', () => {
          const index = Math.floor(player.video.currentTime * config.info.fps);
          queueMicrotask(() => drawn(Math.min(index, config.info.f - 1), player.gl));
        });
      });
    return { play, stop: () => (player.pause(), player.clear()), dispose: () => player.destroy() };
  },
};

/** These show no gift. They are what a player is measured against. */
const YARDSTICKS = {
  'The floor': ({ size }) => createFloor(stage.appendChild(createCanvas(size))),

  'A `<video>`'({ size: [width, height] }) {
    const video = Object.assign(stage.appendChild(document.createElement('video')), {
      width,
      height,
      muted: true,
    });
    const play = (src, _, drawn) => {
      video.src = src;
      video.requestVideoFrameCallback(() => drawn(0));
      video.play().catch(() => {});
    };
    return { play, stop: () => (video.removeAttribute('src'), video.load()), dispose: () => video.remove() };
  },
};

const rest = () => new Promise((resolve) => setTimeout(resolve, 300));
let requests = 0;
let player;

/** Milliseconds until a gift that is in no cache is drawn: on a new player, and then on that same one. */
async function timeFirstFrames(name, { url, metadata, ...settings }) {
  player?.dispose();
  player = undefined;
  const times = [];
  while (times.length < 2) {
    await rest();
    const start = performance.now();
    player ??= (PLAYERS[name] ?? YARDSTICKS[name])(settings);
    finish(
      await new Promise((resolve) => player.play(`${url}?${requests++}`, metadata, (_, gl) => resolve(gl))),
    );
    times.push(performance.now() - start);
    player.stop();
  }
  await rest();
  return times;
}

/** How many different frames the last player draws of a whole gift. */
async function countFrames({ url, metadata }) {
  const shown = new Set();
  await player.play(`${url}?${requests++}`, metadata, (index) => shown.add(index));
  return shown.size;
}

/** Packs a gift with a slot here, and gives the PSNR of Tencent's picture of it against the art and avatar. */
async function checkPacked(source, format) {
  const art = await AlphaVideo.open(source);
  await art.seek(art.duration / 2);
  const still = await capture(art);
  const slots = format === 'vap' ? [{ name: 'avatar', size: [64, 64], at: [32, 48, 64, 64] }] : undefined;
  const { file, metadata } = await packAlphaVideo(Array(30).fill(still), { format, slots, quality: 1 });
  const avatar = createCanvas([8, 8]).getContext('2d');
  avatar.fillStyle = '#08f';
  avatar.fillRect(0, 0, 8, 8);

  const onPage = (image) => {
    const pen = createCanvas([still.width, still.height]).getContext('2d');
    pen.fillStyle = '#345';
    pen.fillRect(0, 0, still.width, still.height);
    pen.drawImage(image, 0, 0);
    return pen;
  };
  const expected = onPage(await createImageBitmap(new ImageData(still.data, still.width)));
  if (slots) expected.drawImage(avatar.canvas, ...slots[0].at);
  const options = {
    container: stage,
    src: URL.createObjectURL(file),
    config: metadata,
    mute: true,
    loop: true,
  };
  const player = Vap({ ...options, avatar: avatar.canvas.toDataURL() });
  await new Promise((resolve) => player.on('frame', (number) => number > 5 && resolve()));
  const shown = pixelsOf(onPage(player.canvas).canvas);
  player.destroy();
  return psnr(shown, pixelsOf(expected.canvas));
}

/** The darkest level that each player shows of a white disc with a half-size mask, over white. */
async function compareRims(scale) {
  const disc = paint(128, 128, (x, y) => [255, 255, 255, 255 * (48 - Math.hypot(x - 63.5, y - 63.5))]);
  const { file, metadata } = await packAlphaVideo(Array(30).fill(disc), { alphaScale: 0.5, quality: 1 });
  const darkest = [];
  for (const create of Object.values(PLAYERS)) {
    const each = create({ size: [128 * scale, 128 * scale], shared: true });
    const { data } = await new Promise((resolve) =>
      each.play(
        URL.createObjectURL(file),
        metadata,
        (index) => index && resolve(pixelsOf(stage.firstElementChild)),
      ),
    );
    const overWhite = (level, at) => 255 - ((255 - level) * data[at | 3]) / 255;
    darkest.push(
      Math.round(
        data.reduce(
          (least, level, at) => (at % 4 === 1 ? Math.min(least, overWhite(level, at)) : least),
          255,
        ),
      ),
    );
    each.stop();
    each.dispose();
  }
  return darkest;
}

window.bench = { demux, timeFirstFrames, countFrames, checkPacked, compareRims };
