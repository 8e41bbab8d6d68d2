// The least that any GL pipeline does to a frame: its planes go up, each pixel is read and written once, and as many bytes come back.
import { VideoSample } from 'mediabunny';
import { copyingContext } from '../copying-context.js';

/** Gives a function from a decoded sample to one for the encoder, which gets the frame's own bytes. */
export function copier({ width, height }) {
  const gl = copyingContext(new OffscreenCanvas(width, height), 'vec2(uv.x, uv.y / 1.5)');
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, width, 1.5 * height);
  const [planes, read] = [0, 1].map(() => new Uint8Array(1.5 * width * height));

  return async (sample) => {
    await sample.copyTo(planes);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, 1.5 * height, gl.RED, gl.UNSIGNED_BYTE, planes);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.readPixels(0, 0, width, (1.5 * height) / 4, gl.RGBA, gl.UNSIGNED_BYTE, read);
    const { timestamp, duration } = sample;
    return new VideoSample(
      new VideoFrame(planes, { format: 'I420', codedWidth: width, codedHeight: height, timestamp: 0 }),
      { timestamp, duration },
    );
  };
}
