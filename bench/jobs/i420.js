import { photo } from '../../test/support/images.js';
import { toI420 } from '../../test/support/yuv.js';
import { framepipePushing, HD } from '../stage.js';
import { yuvCanvases } from '../yuv-canvas.js';

function job(size) {
  function setUp() {
    const expected = photo(...size);
    const planes = toI420(expected);
    const init = {
      format: 'I420',
      codedWidth: size[0],
      codedHeight: size[1],
      colorSpace: { matrix: 'smpte170m' },
    };
    return { expected, contenders: [framepipePushing(planes, init, 38), ...yuvCanvases(size, planes)] };
  }
  return { name: `I420 bytes to the screen, ${size.join('×')}`, setUp };
}

export default [job(HD), job([640, 360]), job([3840, 2160])];
