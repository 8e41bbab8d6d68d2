import { createContext, Display, Movie } from 'framepipe';
import { BufferSource, EncodedPacketSink, Input, MP4 } from 'mediabunny';
import { compileDecoder } from '../../src/media/h265/binary.js';
import { readRecord, splitPacket, toAnnexB } from '../../src/media/h265/nal-units.js';
import { WasmDecoder } from '../../src/media/h265/wasm-decoder.js';
import { createCanvas, onGlCanvas } from '../stage.js';

/** With no screen to show it on, the browser would put off every draw until the canvas is read. */
function startDrawing(gl) {
  gl.deleteSync(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
  gl.flush();
}

/** `run` goes once through the movie. The name says what share of the frames reached the screen. */
async function framepipe(bytes, how, run, { onPage = false } = {}) {
  const canvas = createCanvas([640, 360]);
  if (onPage) document.body.append(canvas);
  const context = createContext({ canvas });
  const movie = await Movie.open(bytes, { context, decoder: 'wasm' });
  let [drawn, laps] = [0, 0];
  const gl = canvas.getContext('webgl2');
  movie.pipe(new Display(canvas)).on('frame', () => {
    drawn++;
    if (!onPage) startDrawing(gl);
  });
  return {
    get name() {
      return `Framepipe, ${how} (${Math.min(100, Math.round((100 * drawn) / laps / (movie.frameCount - 1)))}% of frames drawn)`;
    },
    framesPerDraw: movie.frameCount,
    draw: () => (laps++, run(movie, context)),
    finish: onGlCanvas(canvas).finish,
  };
}

async function playFlatOut(movie) {
  Object.assign(movie, { playbackRate: 16, muted: true });
  await Promise.all([movie.play(), new Promise((resolve) => movie.once('ended', resolve))]);
}

async function drawEach(movie, context) {
  for (const frames = movie.frames(); !(await frames.next()).done;) context.render();
}

/** The same binary on packets that are ready in memory, with nothing drawn and no worker. */
async function bareDecoder(bytes) {
  const track = await new Input({ source: new BufferSource(bytes), formats: [MP4] }).getPrimaryVideoTrack();
  const { units, lengthBytes } = readRecord(new Uint8Array((await track.getDecoderConfig()).description));
  const packets = [];
  for await (const { data } of new EncodedPacketSink(track).packets())
    packets.push(toAnnexB([...(packets.length ? [] : units), ...splitPacket(data, lengthBytes)]));
  const binary = await compileDecoder();
  let picture;
  function draw() {
    const decoder = new WasmDecoder(binary, (length) => (picture ??= new Uint8Array(length)));
    for (const packet of packets) decoder.decode(packet);
  }
  return { name: 'The bare decoder', framesPerDraw: packets.length, draw, finish() {} };
}

async function setUp() {
  const bytes = await (
    await fetch(new URL('../../docs/public/samples/lake-h265.mp4', import.meta.url))
  ).arrayBuffer();
  // The bare decoder's ratio is the share of its rate that playback reaches.
  return {
    contenders: [
      await framepipe(bytes, 'play() flat out', playFlatOut),
      await framepipe(bytes, 'frames()', drawEach),
      await framepipe(bytes, 'play(), with the page composited too', playFlatOut, { onPage: true }),
      await bareDecoder(bytes),
    ],
  };
}

export default [{ name: '1080p H.265 in WASM to a 640×360 display', setUp, frames: 3 }];
