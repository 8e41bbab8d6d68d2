// Gifts in each vendor's format, made with ffmpeg and no code of the player's. For Node and the browser alike.
import { rgbaInput } from './ffmpeg-args.js';
import { flat, packAlpha, paint, pixelAt, premultiplied, smooth } from './images.js';

/** A soft, colourful disc with straight alpha, off the centre so that no two halves are alike. */
export function disc(width = 48, height = 32) {
  const colors = smooth(width, height);
  return paint(width, height, (x, y) => {
    const distance = Math.hypot((x + 0.5) / width - 0.45, (y + 0.5) / height - 0.4);
    return [...pixelAt(colors, x, y).slice(0, 3), 255 * (1.2 - 2.4 * distance)];
  });
}

export function grey(image) {
  return paint(image.width, image.height, (x, y) => Array(3).fill(pixelAt(image, x, y)[3]));
}

/** An opaque black frame with `[image, x, y]` parts on it. */
export function collage(width, height, parts) {
  return paint(width, height, (x, y) => {
    const inside = ([image, left, top]) =>
      x >= left && y >= top && x < left + image.width && y < top + image.height;
    const [image, left, top] = parts.find(inside) ?? [];
    return image ? pixelAt(image, x - left, y - top).slice(0, 3) : [0, 0, 0];
  });
}

/** The usual test frame: 48×32 art, its alpha to the right, and masks below both. */
export const FRAME = { size: [96, 80], color: [0, 0, 48, 32], alpha: [48, 0, 48, 32] };

export function packedFrame(art, masks = []) {
  return collage(...FRAME.size, [[premultiplied(art), 0, 0], [grey(art), 48, 0], ...masks]);
}

export function vapJson({ size, color, alpha } = FRAME, { frames = 1, fps = 30, ...rest } = {}) {
  const [, , w, h] = color;
  const [videoW, videoH] = size;
  const isVapx = Number(!!rest.src);
  return {
    info: { v: 2, f: frames, w, h, fps, videoW, videoH, rgbFrame: color, aFrame: alpha, isVapx, orien: 0 },
    ...rest,
  };
}

export function yyevaJson({ size, color, alpha } = FRAME, rest = {}) {
  const [width, height] = size;
  return {
    descript: {
      width,
      height,
      rgbFrame: color,
      alphaFrame: alpha,
      isEffect: Number(!!rest.effect),
      version: 1,
    },
    ...rest,
  };
}

const textOf = (json) => (typeof json === 'string' ? json : JSON.stringify(json));

export function withVapBox(file, json) {
  const body = new TextEncoder().encode(`vapc${textOf(json)}`);
  const result = new Uint8Array(file.length + 4 + body.length);
  result.set(file);
  new DataView(result.buffer).setUint32(file.length, 4 + body.length);
  result.set(body, file.length + 4);
  return result;
}

/** ffmpeg's options that write YYEVA's tag around some base64. */
export function yyevaTagOf(base64) {
  return [
    '-movflags',
    'use_metadata_tags',
    '-metadata',
    `mergeinfo=yyeffectmp4json[[${base64}]]yyeffectmp4json`,
  ];
}

export async function yyevaTag(json) {
  const deflated = new Blob([textOf(json)]).stream().pipeThrough(new CompressionStream('deflate'));
  return yyevaTagOf(btoa(String.fromCharCode(...new Uint8Array(await new Response(deflated).arrayBuffer()))));
}

/** `ffmpeg` is the one of `ffmpeg.js` or of `page.js`. */
export function giftMaker(ffmpeg) {
  /** Nearly lossless, untagged BT.601, as the vendors' tools write. */
  async function encode(frames, { rate = 30, options = [], inputs = [] } = {}) {
    const input = rgbaInput(frames[0], rate);
    const output = [
      '-sws_flags',
      'area+accurate_rnd',
      '-pix_fmt',
      'yuv420p',
      '-crf',
      '1',
      ...options,
      'out.mp4',
    ];
    const raw = await new Blob(frames.map(({ data }) => data)).arrayBuffer();
    return new Uint8Array(await ffmpeg([[...input, ...inputs, ...output]], new Uint8Array(raw)));
  }

  /** A VAP file of one premultiplied colour. */
  async function plain(color, { frames = 3, width = 16, height = 16, ...settings } = {}) {
    const layout = {
      size: [2 * width, height],
      color: [0, 0, width, height],
      alpha: [width, 0, width, height],
    };
    const file = await encode(Array(frames).fill(packAlpha(flat(width, height, color), 'right')), settings);
    return withVapBox(file, vapJson(layout, { frames }));
  }

  /** A clear VAP file whose one slot covers all of it, on every frame. */
  async function slotted(slot, { frames = 1, width = 48, height = 32, rate } = {}) {
    const layout = {
      size: [2 * width, 2 * height + 8],
      color: [0, 0, width, height],
      alpha: [width, 0, width, height],
    };
    const obj = [{ srcId: '1', z: 0, frame: layout.color, mFrame: [0, height + 8, width, height], mt: 0 }];
    const frame = collage(...layout.size, [[flat(width + 4, height + 4, [255, 255, 255]), 0, height + 4]]);
    const json = vapJson(layout, {
      frames,
      src: [{ srcId: '1', srcTag: '[slot]', srcType: 'img', w: width, h: height, ...slot }],
      frame: Array.from({ length: frames }, (_, i) => ({ i, obj })),
    });
    return withVapBox(await encode(Array(frames).fill(frame), { rate }), json);
  }

  return { encode, plain, slotted };
}

/** A `fetch` that serves `files`, which may be promises, and notes what it was asked for. */
export function server(files) {
  const serve = async (url, { signal }) => {
    serve.requests.push({ url, signal });
    const file = await files[url.split('/').at(-1)];
    return new Response(file ?? 'Not found', { status: file ? 200 : 404 });
  };
  return Object.assign(serve, { requests: [] });
}

export const NEVER = new Promise(() => {});

export const SOUND = { inputs: ['-f', 'lavfi', '-i', 'sine=440'], options: ['-shortest', '-c:a', 'aac'] };
