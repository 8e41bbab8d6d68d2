import { Display, FrameSource, H265Source, LiveStream, Movie } from 'framepipe';
import { createCanvas } from '../stage.js';
import { shows } from './look.js';

const RATE = 2;
/** A camera's main stream and its sub-stream. */
const SIZES = [
  [160, 90],
  [96, 54],
];
const BOXES = ['80px', '64px', '112px'];
/** Every stream is the same BT.601 colour, so that a wrong tile shows at any moment. */
const [Y, U, V] = [120, 90, 170];
const RGB = [188, 102, 44];

const repeated = (Type, count, values) =>
  Type.from({ length: count * values.length }, (_, index) => values[index % values.length]);
const bytes = (count, ...values) => repeated(Uint8Array, count, values);
const words = (count, ...values) => repeated(Uint16Array, count, values);

/** The planes of a frame of `n` pixels. */
const PLANES = {
  I420: (n) => [bytes(n, Y), bytes(n / 4, U), bytes(n / 4, V)],
  YV12: (n) => [bytes(n, Y), bytes(n / 4, V), bytes(n / 4, U)],
  I422: (n) => [bytes(n, Y), bytes(n / 2, U), bytes(n / 2, V)],
  I444: (n) => [bytes(n, Y), bytes(n, U), bytes(n, V)],
  NV12: (n) => [bytes(n, Y), bytes(n / 4, U, V)],
  NV21: (n) => [bytes(n, Y), bytes(n / 4, V, U)],
  I420P10: (n) => [words(n, 4 * Y), words(n / 4, 4 * U), words(n / 4, 4 * V)],
  P010: (n) => [words(n, Y << 8), words(n / 4, U << 8, V << 8)],
  YUY2: (n) => [bytes(n / 2, Y, U, Y, V)],
  RGBA: (n) => [bytes(n, ...RGB, 255)],
  BGRA: (n) => [bytes(n, ...RGB.toReversed(), 255)],
};

const initOf = (format, [codedWidth, codedHeight]) => ({ format, codedWidth, codedHeight });

/** Each opens a stream of one size: a source, and what gives it its next frame if it needs that. */
async function kindsOf(context, tally) {
  const stream = new Uint8Array(await (await fetch('/files/h265')).arrayBuffer());
  const starts = [...stream.keys()].filter((at) => stream.subarray(at, at + 4).join() === '0,0,1,70');
  const packets = starts.map((start, index) => stream.subarray(start, starts[index + 1]));
  const pushed = (pusherFor) => async () => {
    const source = new FrameSource({ context });
    const pushers = SIZES.map(pusherFor);
    return { source, next: (size) => pushers[size](source) };
  };
  const played = (file, decoder) => async () => {
    const source = Object.assign(await Movie.open(file, { context, decoder }), { loop: true });
    await source.play();
    return { source };
  };
  const camera = await (await fetch('/files/camera')).text();
  const live = (url) => async () => {
    const source = await LiveStream.open(url, { context });
    return { source: source.on('connecting', () => tally.reconnections++) };
  };
  return [
    live(camera),
    live(camera.replace('http', 'ws')),
    ...Object.entries(PLANES).map(([format, planesOf]) =>
      pushed((size) => {
        const planes = planesOf(size[0] * size[1]);
        return (source) => source.push(planes, initOf(format, size));
      }),
    ),
    pushed((size) => {
      const data = Uint8Array.from(PLANES.I420(size[0] * size[1]).flatMap((plane) => [...plane]));
      const init = { ...initOf('I420', size), colorSpace: { matrix: 'smpte170m', fullRange: false } };
      return (source) => {
        const frame = new VideoFrame(data, { ...init, timestamp: performance.now() * 1e3 });
        source.push(frame);
        frame.close();
      };
    }),
    pushed((size) => {
      const painter = Object.assign(createCanvas(size).getContext('2d'), { fillStyle: `rgb(${RGB})` });
      return (source) => (painter.fillRect(0, 0, ...size), source.push(painter.canvas));
    }),
    async () => {
      const source = new H265Source({ context, wholePictures: true });
      let sent = 0;
      return { source, next: () => source.push(packets[sent++ % packets.length]) };
    },
    played('/files/h264', 'native'),
    played('/files/h264', 'element'),
  ];
}

/** Eighteen tiles, each on its own canvas. */
export async function startWall(context, parent) {
  const tally = { wallFrames: 0, reconnections: 0 };
  const kinds = await kindsOf(context, tally);
  async function openTile(index) {
    const stream = await kinds[index]();
    const canvas = Object.assign(document.createElement('canvas'), {
      style: 'aspect-ratio: 16/9; width: 80px',
    });
    const display = stream.source.pipe(new Display(parent.appendChild(canvas)));
    display.on('frame', () => tally.wallFrames++);
    const close = () => (stream.source.dispose(), display.dispose(), canvas.remove());
    return { ...stream, canvas, close, size: 0 };
  }
  const tiles = await Promise.all(kinds.map((_, index) => openTile(index)));
  let turn = 0;
  let stalled;
  const timer = setInterval(
    () => tiles.forEach((tile) => tile === stalled || tile.next?.(tile.size)),
    1e3 / RATE,
  );

  return {
    tally,
    /** Lays the wall out anew, stalls one camera, switches the stream of another and reopens a third. */
    async disturb() {
      const index = turn++ % tiles.length;
      for (const { canvas } of tiles) canvas.style.width = BOXES[turn % BOXES.length];
      stalled = tiles[(index + 5) % tiles.length];
      tiles[(index + 9) % tiles.length].size ^= 1;
      const fresh = await openTile(index);
      tiles[index].close();
      tiles[index] = fresh;
    },
    wrongTiles() {
      stalled = undefined;
      return [...tiles.keys()].filter((index) => !shows(tiles[index].canvas, [...RGB, 255], 3));
    },
    dispose() {
      clearInterval(timer);
      for (const tile of tiles) tile.close();
    },
  };
}
