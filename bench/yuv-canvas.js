import YUVBuffer from 'yuv-buffer';
import YUVCanvas from 'yuv-canvas';
import { createCanvas, onGlCanvas } from './stage.js';

/** The context's settings. It is asked for first, because yuv-canvas itself refuses a software rasteriser. */
const FORMS = {
  tuned: { antialias: false, depth: false, alpha: false },
  'as shipped': { preserveDrawingBuffer: true },
};

/** Contenders that each draw `planes` on `count` canvases: in the fastest form, and then as shipped. */
export function yuvCanvases([width, height], planes, count = 1, forms = Object.keys(FORMS)) {
  const format = YUVBuffer.format({ width, height, chromaWidth: width / 2, chromaHeight: height / 2 });
  const frame = YUVBuffer.frame(
    format,
    ...planes.map((bytes, index) => ({ bytes, stride: index ? width / 2 : width })),
  );
  return forms.map((form) => {
    const players = Array.from({ length: count }, () => {
      const canvas = createCanvas([width, height]);
      const gl = canvas.getContext('webgl', FORMS[form]);
      return { gl, sink: new YUVCanvas.WebGLFrameSink(canvas), ...onGlCanvas(canvas, gl) };
    });
    function draw() {
      for (const { sink, gl } of players) {
        sink.drawFrame(frame);
        gl.flush();
      }
    }
    const finish = () => players.forEach((player) => player.finish());
    const name = `${count > 1 ? `${count} × ` : ''}yuv-canvas, ${form}`;
    return { name, minPsnr: 33, draw, finish, pixels: players.at(-1).pixels };
  });
}

export const YUV_CANVAS_FORMS = Object.keys(FORMS);
