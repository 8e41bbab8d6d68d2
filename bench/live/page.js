import { createContext, Display, LiveStream } from 'framepipe';
import mpegts from 'mpegts.js';
import { bareWall } from './bare.js';

const [WIDTH, HEIGHT] = [1278, 720];
const stage = document.querySelector('#stage');
const epoch = () => performance.timeOrigin + performance.now();
const addCanvas = () =>
  stage.appendChild(Object.assign(document.createElement('canvas'), { width: WIDTH, height: HEIGHT }));
mpegts.LoggingControl.enableAll = false;

/** Each starts a wall in its lowest-latency setting, and calls `shown` as a frame goes to the screen. */
const PLAYERS = {
  Framepipe(urls, columns, shown) {
    const canvas = addCanvas();
    const context = createContext({ canvas });
    urls.forEach(async (url, index) => {
      const stream = await LiveStream.open(url, { context, latency: 0 });
      const viewport = [index % columns, Math.floor(index / columns), 1, 1].map((cells) => cells / columns);
      stream.pipe(new Display(canvas, { viewport })).on('frame', () => shown(index, stream.time));
    });
    return () => context.dispose();
  },
  'mpegts.js'(urls, columns, shown) {
    const players = urls.map((url, index) => {
      const size = { width: Math.floor(WIDTH / columns), height: HEIGHT / columns };
      const video = stage.appendChild(
        Object.assign(document.createElement('video'), { muted: true, ...size }),
      );
      const player = mpegts.createPlayer(
        { type: 'flv', isLive: true, hasAudio: false, url },
        {
          ...{ enableStashBuffer: false, lazyLoad: false },
          ...{
            liveBufferLatencyChasing: true,
            liveBufferLatencyMaxLatency: 0.5,
            liveBufferLatencyMinRemain: 0.05,
          },
          ...{ liveSync: true, liveSyncMaxLatency: 0.15, liveSyncTargetLatency: 0.08 },
        },
      );
      player.attachMediaElement(video);
      player.load();
      player.play().catch(() => {});
      video.requestVideoFrameCallback(function next(_, { mediaTime }) {
        video.requestVideoFrameCallback(next);
        shown(index, mediaTime);
      });
      return player;
    });
    return () => players.forEach((player) => player.destroy());
  },
  'The floor, bare WebGL with luma alone': (...wall) => bareWall(addCanvas(), ...wall),
};

let frames, stop;

window.bench = {
  /** Resolves with each tile's wait for its first frame, in milliseconds. */
  async start(name, urls) {
    stop?.();
    stage.replaceChildren();
    // A new WebGL context would wait for what the last turn left the GPU to draw.
    await new Promise((resolve) => setTimeout(resolve, 300));
    frames = urls.map(() => []);
    const began = epoch();
    return new Promise((resolve, reject) => {
      setTimeout(reject, 15_000, new Error(`${name} showed no frame in some tile.`));
      stop = PLAYERS[name](urls, Math.sqrt(urls.length), (index, time) => {
        if (frames[index].at(-1)?.time !== time) frames[index].push({ time, at: epoch() });
        if (frames.every(({ length }) => length)) resolve(frames.map(([{ at }]) => at - began));
      });
    });
  },
  frames: () => frames,
};
