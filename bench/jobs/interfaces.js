// One colour filter, through each way out of the graph. The peer draws the same with postprocessing, the
// fastest at that, and takes the browser's shortest way from its canvas.
import {
  capture,
  captureBlob,
  captureFrame,
  createContext,
  MovieWriter,
  Picture,
  StreamSink,
} from 'framepipe';
import { contrast } from 'framepipe/filters';
import { BufferTarget, CanvasSource, Mp4OutputFormat, Output } from 'mediabunny';
import { BrightnessContrastEffect } from 'postprocessing';
import { photo } from '../../test/support/images.js';
import { applyAll } from '../../test/support/reference.js';
import { canvas2D, effectPass } from '../peers.js';
import { SIZES, TILE, tiled, upsideDown } from '../pictures.js';
import { createCanvas, framepipe, HD, pixelsOf } from '../stage.js';

const CONTRAST = 1.25;
const LOSSLESS = 45;
const LOSSY = 30;
const MOVIE = { codec: 'avc', frames: 3, bitsPerPixel: 8 };

function drawn(image, [width, height]) {
  const canvas = createCanvas([width, height]);
  canvas.getContext('2d').drawImage(image, 0, 0);
  return pixelsOf(canvas);
}

/** A contender whose `make` resolves with something that `look` can turn into pixels. */
function producer(name, make, look, minPsnr) {
  let result;
  return {
    name,
    minPsnr,
    draw: async () => (result = await make()),
    finish() {},
    pixels: () => look(result),
  };
}

/** WebGL gives the bottom row first. The peer is spared turning it. */
function readPixels({ canvas }, into) {
  const gl = canvas.getContext('webgl2');
  const { width, height } = canvas;
  const data = into ?? new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  return { width, height, data };
}

/** Each call waits for the frame that `send` puts on the track, and for its pixels to exist. */
async function receiver(track, send) {
  let [last, arrived] = [];
  const write = (frame) => {
    last?.close();
    last = frame;
    arrived?.();
  };
  void new MediaStreamTrackProcessor({ track }).readable.pipeTo(new WritableStream({ write }));
  // Lets the track connect, and any frame that is already on its way go by.
  await new Promise((resolve) => setTimeout(resolve, 500));
  return async () => {
    await new Promise((resolve) => ((arrived = resolve), send()));
    await last.copyTo(new Uint8Array(16), { rect: { x: 0, y: 0, width: 2, height: 2 } });
    return last;
  };
}

async function firstFrameOf(blob, size) {
  const video = Object.assign(document.createElement('video'), { src: URL.createObjectURL(blob) });
  await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  return drawn(video, size);
}

const blobs =
  (type, minPsnr) =>
  ({ node, peer, size }) => {
    const look = async (blob) => drawn(await createImageBitmap(blob), size);
    const toBlob = () => (peer.draw(), new Promise((resolve) => peer.canvas.toBlob(resolve, type, 0.9)));
    return [
      producer('Framepipe', () => captureBlob(node(), { type, quality: 0.9 }), look, minPsnr),
      producer('postprocessing, toBlob', toBlob, look, minPsnr),
    ];
  };

/** `node()` gives our filter, made stale. `peer` and `plain` draw on their canvases. */
const INTERFACES = {
  display: async ({ picture, peer, plain }) => [
    await framepipe(picture, [contrast({ contrast: CONTRAST })], LOSSLESS),
    peer,
    plain,
  ],
  capture: ({ node, peer, plain, size }) => [
    producer('Framepipe', () => capture(node()), Object, LOSSLESS),
    producer('postprocessing, readPixels', () => (peer.draw(), readPixels(peer)), upsideDown, LOSSLESS),
    producer(
      '2D canvas, getImageData',
      () => (plain.draw(), plain.canvas.getContext('2d').getImageData(0, 0, ...size)),
      Object,
      LOSSLESS,
    ),
  ],
  'capture to one array'({ node, peer, size }) {
    const [into, theirs] = [0, 1].map(() => new Uint8Array(size[0] * size[1] * 4));
    return [
      producer('Framepipe', () => capture(node(), { into }), Object, LOSSLESS),
      producer(
        'postprocessing, readPixels',
        () => (peer.draw(), readPixels(peer, theirs)),
        upsideDown,
        LOSSLESS,
      ),
    ];
  },
  PNG: blobs('image/png', LOSSLESS),
  JPEG: blobs('image/jpeg', LOSSY),
  'I420 frames': ({ node, peer, size }) => [
    producer(
      'Framepipe',
      () => captureFrame(node(), { format: 'I420' }),
      (frame) =>
        drawn(
          new VideoFrame(frame.data, {
            ...frame,
            timestamp: 0,
            colorSpace: { ...frame.colorSpace, transfer: 'iec61966-2-1' },
          }),
          size,
        ),
      LOSSY,
    ),
    producer(
      'postprocessing, readPixels, left as RGBA',
      () => (peer.draw(), readPixels(peer)),
      upsideDown,
      LOSSLESS,
    ),
  ],
  async stream({ node, peer, size }) {
    const { track, context } = node().pipe(new StreamSink());
    const generator = new MediaStreamTrackGenerator({ kind: 'video' });
    const writer = generator.writable.getWriter();
    const send = () => {
      peer.draw();
      void writer.write(
        new VideoFrame(peer.canvas, { timestamp: 1e3 * performance.now(), alpha: 'discard' }),
      );
    };
    const look = (frame) => drawn(frame, size);
    const ours = await receiver(track, () => (node(), context.render()));
    return [
      producer('Framepipe', ours, look, LOSSY),
      producer('postprocessing, a VideoFrame of its canvas', await receiver(generator, send), look, LOSSY),
    ];
  },
  writer({ node, peer, size }) {
    const bitrate = MOVIE.bitsPerPixel * size[0] * size[1];
    async function ours() {
      const writer = node().pipe(new MovieWriter({ codec: 'h264', bitrate }));
      for (let frame = 0; frame < MOVIE.frames; frame++) await (node(), writer.addFrame());
      return writer.finish().finally(() => writer.dispose());
    }
    async function theirs() {
      const output = new Output({ format: new Mp4OutputFormat(), target: new BufferTarget() });
      const source = new CanvasSource(peer.canvas, { codec: MOVIE.codec, bitrate });
      output.addVideoTrack(source);
      await output.start();
      for (let frame = 0; frame < MOVIE.frames; frame++) await (peer.draw(), source.add(frame / 30, 1 / 30));
      await output.finalize();
      return new Blob([output.target.buffer]);
    }
    return Object.entries({ Framepipe: ours, 'postprocessing and mediabunny': theirs }).map(
      ([name, make]) => ({
        ...producer(name, make, (blob) => firstFrameOf(blob, size), 25),
        framesPerDraw: MOVIE.frames,
      }),
    );
  },
};

function job(name, size) {
  async function setUp() {
    const tile = photo(...TILE);
    const picture = tiled(size, tile);
    const source = await Picture.load(picture, { context: createContext() });
    const filter = source.pipe(contrast({ contrast: CONTRAST }));
    const effect = new BrightnessContrastEffect({ contrast: 1 - 1 / CONTRAST });
    const contenders = await INTERFACES[name]({
      size,
      picture,
      node: () => (source.invalidate(), filter),
      peer: effectPass('postprocessing', picture, [effect], LOSSLESS),
      plain: canvas2D('2D canvas', picture, { filter: `contrast(${CONTRAST})` }, LOSSLESS),
    });
    return {
      expected: pixelsOf(tiled(size, applyAll(tile, [['contrast', { contrast: CONTRAST }]]))),
      contenders,
    };
  }
  return {
    name: `Interface: ${name}, ${size.join('×')}`,
    frames: size[0] > 2000 ? 3 : size[0] > 1000 ? 7 : 35,
    setUp,
  };
}

// PNG differs from JPEG only in the browser's encoder, so one size is enough.
export default Object.keys(INTERFACES).flatMap((name) =>
  (name === 'PNG' ? [HD] : SIZES).map((size) => job(name, size)),
);
