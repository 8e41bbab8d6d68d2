import { createContext, Display, FrameSource } from 'framepipe';
import { photo } from '../../test/support/images.js';
import { toI420 } from '../../test/support/yuv.js';
import { createCanvas, HD, onGlCanvas } from '../stage.js';
import { yuvCanvases } from '../yuv-canvas.js';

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

function job(size) {
  function setUp() {
    const expected = photo(...size);
    const planes = toI420(expected);
    return { expected, contenders: [framepipe(size, planes), ...yuvCanvases(size, planes)] };
  }
  return { name: `I420 bytes to the screen, ${size.join('×')}`, setUp };
}

export default [job(HD), job([640, 360]), job([3840, 2160])];
