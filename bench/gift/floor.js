// The least that a player with WebCodecs must do: the bare decoder, and one copy of each frame to the page.
import { ALL_FORMATS, EncodedPacketSink, Input, UrlSource } from 'mediabunny';
import { copyingContext } from '../copying-context.js';

/** As many frames as Framepipe decodes ahead. */
const AHEAD = 3;

let movie;

/** Demuxing is no part of the floor, so it is done before the clock starts. */
export async function demux(url) {
  const track = await new Input({ source: new UrlSource(url), formats: ALL_FORMATS }).getPrimaryVideoTrack();
  const packets = await Array.fromAsync(new EncodedPacketSink(track).packets());
  movie = { config: await track.getDecoderConfig(), packets };
}

function copierTo(gl) {
  const { codedWidth: width, codedHeight: height } = movie.config;
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R8, width, height);
  const planes = new Uint8Array(1.5 * width * height);
  return async (frame) => {
    await frame.copyTo(planes);
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RED, gl.UNSIGNED_BYTE, planes);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  };
}

/** A player as those of page.js are. */
export function createFloor(canvas) {
  const gl = copyingContext(canvas, 'uv');
  const copy = copierTo(gl);
  let isStopped;

  async function play(url, _, drawn) {
    isStopped = false;
    const body = (await fetch(url)).body;
    void body.pipeTo(new WritableStream());
    const { config, packets } = movie;
    const frames = [];
    let wake;
    const decoder = new VideoDecoder({ output: (frame) => (frames.push(frame), wake()), error: reportError });
    decoder.configure(config);
    for (let index = 0, fed = 0, start; index < packets.length && !isStopped; index++) {
      while (fed < Math.min(packets.length, index + AHEAD)) {
        decoder.decode(packets[fed].toEncodedVideoChunk());
        if (++fed === packets.length) decoder.flush().catch(() => {});
      }
      while (!frames.length) await new Promise((resolve) => (wake = resolve));
      const frame = frames.shift();
      const early = (start ??= performance.now()) + frame.timestamp / 1e3 - performance.now();
      if (early > 0) await new Promise((resolve) => setTimeout(resolve, early));
      await copy(frame);
      frame.close();
      drawn(index, gl);
      // A copy counts only once the page has shown it.
      await new Promise(requestAnimationFrame);
    }
    frames.forEach((frame) => frame.close());
    decoder.close();
  }
  return { play, stop: () => (isStopped = true), dispose: () => canvas.remove() };
}
