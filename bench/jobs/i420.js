import { createContext, Display, FrameSource } from 'framepipe';
import YUVBuffer from 'yuv-buffer';
import YUVCanvas from 'yuv-canvas';
import { photo } from '../../test/support/images.js';
import { toI420 } from '../../test/support/yuv.js';
import { createCanvas, HD, onGlCanvas } from '../stage.js';

function framepipe([codedWidth, codedHeight], planes) {
  const canvas = createCanvas([codedWidth, codedHeight]);
  const context = createContext({ canvas });
  const source = new FrameSource({ context });
  source.pipe(new Display(canvas));
  const draw = () => {
    source.push(planes, { format: 'I420', codedWidth, codedHeight, colorSpace: { matrix: 'smpte170m' } });
    context.render();
  };
  return { name: 'Framepipe', minPsnr: 38, draw, ...onGlCanvas(canvas) };
}

function yuvCanvas([width, height], planes) {
  const canvas = createCanvas([width, height]);
  // Asked for first, because yuv-canvas itself refuses a software rasteriser.
  const gl = canvas.getContext('webgl', { antialias: false, depth: false, alpha: false });
  const sink = new YUVCanvas.WebGLFrameSink(canvas);
  const format = YUVBuffer.format({ width, height, chromaWidth: width / 2, chromaHeight: height / 2 });
  const frame = YUVBuffer.frame(
    format,
    ...planes.map((bytes, index) => ({ bytes, stride: index ? width / 2 : width })),
  );
  return { name: 'yuv-canvas', minPsnr: 33, draw: () => sink.drawFrame(frame), ...onGlCanvas(canvas, gl) };
}

function job(size) {
  function setUp() {
    const expected = photo(...size);
    const planes = toI420(expected);
    return { expected, contenders: [framepipe(size, planes), yuvCanvas(size, planes)] };
  }
  return { name: `I420 bytes to the screen, ${size.join('×')}`, setUp };
}

export default [job(HD), job([640, 360]), job([3840, 2160])];
