// The floor for a wall on WebGL: a context, one shader, and the browser's decoder. It trusts its bytes, and has no buffer.
import { copyingContext } from '../copying-context.js';

const [HEADER_BYTES, TAG_HEAD, PICTURE_HEAD] = [13, 11, 16];

async function* picturesOf(url, signal) {
  let bytes = new Uint8Array();
  let at = HEADER_BYTES;
  for await (const chunk of (await fetch(url, { signal })).body) {
    const joined = new Uint8Array(bytes.length + chunk.length);
    joined.set(bytes);
    joined.set(chunk, bytes.length);
    bytes = joined;
    const numberAt = (offset) => new DataView(bytes.buffer).getUint32(at + offset) & 0xffffff;
    for (
      let end;
      at + TAG_HEAD < bytes.length && (end = at + TAG_HEAD + numberAt(0)) + 4 <= bytes.length;
      at = end + 4
    ) {
      if (bytes[at] !== 9) continue;
      const [kind, isPicture] = bytes.subarray(at + TAG_HEAD);
      const data = bytes.subarray(at + PICTURE_HEAD, end);
      yield { isPicture, type: kind >> 4 === 1 ? 'key' : 'delta', timestamp: 1e3 * numberAt(3), data };
    }
    if (at <= bytes.length) [bytes, at] = [bytes.subarray(at), 0];
  }
}

export function bareWall(canvas, urls, columns, shown) {
  const gl = copyingContext(canvas, 'vec2(uv.x, 1.0 - uv.y)', { preserveDrawingBuffer: true });
  const [width, height] = [canvas.width / columns, canvas.height / columns];
  const stopper = new AbortController();
  const due = new Map();
  function draw() {
    for (const [index, frame] of due) {
      gl.viewport((index % columns) * width, Math.floor(index / columns) * height, width, height);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.R8, ...frame.size, 0, gl.RED, gl.UNSIGNED_BYTE, frame.planes);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
      shown(index, frame.time);
    }
    due.clear();
  }
  async function play(url, index) {
    const decoder = new VideoDecoder({
      async output(frame) {
        const planes = new Uint8Array(frame.allocationSize());
        await frame.copyTo(planes);
        if (!due.size) requestAnimationFrame(() => stopper.signal.aborted || draw());
        due.set(index, {
          planes,
          size: [frame.displayWidth, frame.displayHeight],
          time: frame.timestamp / 1e6,
        });
        frame.close();
      },
      error: reportError,
    });
    stopper.signal.addEventListener('abort', () => decoder.close());
    for await (const packet of picturesOf(url, stopper.signal)) {
      if (packet.isPicture) decoder.decode(new EncodedVideoChunk(packet));
      else decoder.configure({ codec: 'avc1.64001f', description: packet.data, optimizeForLatency: true });
    }
  }
  urls.forEach((url, index) =>
    play(url, index).catch((error) => stopper.signal.aborted || reportError(error)),
  );
  return () => {
    stopper.abort();
    gl.getExtension('WEBGL_lose_context').loseContext();
  };
}
