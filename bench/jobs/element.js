// The <alpha-video> element, stepped through a movie as fast as it goes. `bench/gift.mjs` plays one in real time.
import { MovieWriter, Picture } from 'framepipe';
import { defineAlphaVideo } from 'framepipe/player';
import { BlobSource, Input, MP4, VideoSampleSink } from 'mediabunny';
import { SIZES, tiled } from '../pictures.js';
import { createCanvas, onGlCanvas, pixelsOf } from '../stage.js';

const FRAMES = 6;
const LOSSY = 25;

/** `picture` in the left half, and solid alpha in the right. */
async function movieOf(picture, size) {
  const packed = createCanvas(size);
  const context = Object.assign(packed.getContext('2d'), { fillStyle: 'white' });
  context.fillRect(0, 0, ...size);
  context.drawImage(picture, 0, 0);
  const source = await Picture.load(packed);
  const writer = source.pipe(new MovieWriter({ matrix: 'smpte170m' }));
  for (let frame = 0; frame < FRAMES; frame++) await writer.addFrame();
  return writer.finish();
}

async function element(blob, { width, height }) {
  defineAlphaVideo();
  const player = document.createElement('alpha-video');
  const attributes = { src: URL.createObjectURL(blob), 'alpha-side': 'right', width, height };
  for (const [name, value] of Object.entries(attributes)) player.setAttribute(name, value);
  document.body.append(player);
  await new Promise((resolve) => player.addEventListener('loadeddata', resolve));
  const { video } = player;
  return {
    name: 'Framepipe',
    minPsnr: LOSSY,
    framesPerDraw: FRAMES,
    async draw() {
      for (const frames = video.frames(); !(await frames.next()).done;) video.context.render();
    },
    finish: onGlCanvas(undefined, video.context.gl).finish,
    pixels: () => pixelsOf(player.shadowRoot.querySelector('canvas')),
  };
}

async function plainCopy(blob, { width, height }) {
  const input = new Input({ source: new BlobSource(blob), formats: [MP4] });
  const sink = new VideoSampleSink(await input.getPrimaryVideoTrack());
  const canvas = document.body.appendChild(createCanvas([width, height]));
  const context = canvas.getContext('2d', { willReadFrequently: true });
  const finish = () => context.getImageData(0, 0, 1, 1);
  async function draw() {
    for await (const sample of sink.samples()) {
      sample.draw(context, 0, 0);
      // Or the canvas would skip all but the last.
      finish();
      sample.close();
    }
  }
  const name = 'A plain copy of the colour half, on a 2D canvas';
  return { name, minPsnr: LOSSY, framesPerDraw: FRAMES, draw, finish, pixels: () => pixelsOf(canvas) };
}

function job(size) {
  async function setUp() {
    const picture = tiled([size[0] / 2, size[1]]);
    const blob = await movieOf(picture, size);
    return {
      expected: pixelsOf(picture),
      contenders: [await element(blob, picture), await plainCopy(blob, picture)],
    };
  }
  return { name: `Interface: the alpha-video element, ${size.join('×')}`, frames: 3, setUp };
}

export default SIZES.map(job);
