import { closeGl, longestSide, openGl } from './core/index.js';
import type { MovieDecoder } from './sources/movie.js';

/** Whether something works here. If not, `reason` says why, and what happens instead. */
export type Capability<Details = unknown> =
  ({ readonly available: true } & Details) | { readonly available: false; readonly reason: string };

/** What `capabilities()` found. */
export interface Capabilities {
  /** Nothing is drawn without it. */
  readonly webgl2: Capability<{ readonly maxTextureSize: number }>;
  /** For `precision: 'float16'`, and filters that measure. */
  readonly floatFramebuffers: Capability;
  /** For gapless loops, and for gifts that play with no gesture. */
  readonly webCodecs: Capability;
  /** The WASM decoder, for `H265Source` and for H.265 movies where the browser has no decoder. */
  readonly softwareH265: Capability;
  /** For `Camera.open`. It asks for no permission, so the user may yet refuse. */
  readonly camera: Capability;
  /** For `takePhoto` at the sensor's size. */
  readonly cameraStills: Capability;
  /** For `StreamSink`. */
  readonly streams: Capability;
  /** Whether `Camera` and `StreamSink` pass on every frame, once, with its timestamp. */
  readonly frameStreams: Capability;
  /** What a `Movie` of 8-bit 720p would be decoded by. */
  readonly decode: Record<Codec, Capability<{ readonly decoder: MovieDecoder }>>;
  /** What a `MovieWriter` can write at 720p. */
  readonly encode: Record<Codec, Capability>;
  /** Whether it can write sound into WebM. For MP4 it brings an encoder of its own. */
  readonly webmSound: Capability;
}

/** The video codecs that {@link capabilities} asks about. */
export type Codec = keyof typeof CODECS;

const CODECS = {
  h264: 'avc1.64001f',
  h265: 'hvc1.1.6.L93.B0',
  vp8: 'vp8',
  vp9: 'vp09.00.31.08',
  av1: 'av01.0.05M.08',
};

/** A WebAssembly module with one type, a function that gives a SIMD vector. */
const SIMD_MODULE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123];

/** Says what this page or worker can do, and why it cannot do the rest. It never rejects. */
export async function capabilities(): Promise<Capabilities> {
  const softwareH265 = await probeWasm();
  return {
    ...probeGl(),
    webCodecs: check(has('VideoDecoder'), `${lacks('WebCodecs')} Movies play in a <video> if they can.`),
    softwareH265,
    camera: check(globalThis.navigator?.mediaDevices, lacks('getUserMedia')),
    cameraStills: check(has('ImageCapture'), `${lacks('ImageCapture')} takePhoto() gives the live frame.`),
    streams: check(has('MediaStream'), 'There is no MediaStream here. Use a page, or a FrameSink.'),
    frameStreams: check(
      has('MediaStreamTrackProcessor') && has('MediaStreamTrackGenerator'),
      'There is no MediaStreamTrackProcessor or generator here. Tracks go through a <video> and a canvas, which may skip or repeat frames.',
    ),
    // Decoders first: WebKitGTK crashes if encoders are the first that it is asked about.
    decode: await forEachCodec((codec) => probeDecoder(codec, softwareH265)),
    encode: await forEachCodec(probeEncoder),
    webmSound: check(await holds(encodesOpus), 'There is no Opus encoder here. Write MP4.'),
  };
}

function has(name: string): boolean {
  return !!(globalThis as Record<string, unknown>)[name];
}

function check(isThere: unknown, reason: string): Capability {
  return isThere ? { available: true } : { available: false, reason };
}

function lacks(name: string): string {
  return globalThis.isSecureContext === false
    ? `Browsers offer ${name} only on HTTPS or localhost.`
    : `There is no ${name} here.`;
}

/** A probe that throws has found nothing. */
async function holds(probe: () => unknown): Promise<boolean> {
  try {
    return !!(await probe());
  } catch {
    return false;
  }
}

async function forEachCodec<Answer>(
  probe: (codec: Codec) => Promise<Answer>,
): Promise<Record<Codec, Answer>> {
  const answers = (Object.keys(CODECS) as Codec[]).map(async (codec) => [codec, await probe(codec)]);
  return Object.fromEntries(await Promise.all(answers)) as Record<Codec, Answer>;
}

function probeGl(): Pick<Capabilities, 'webgl2' | 'floatFramebuffers'> {
  try {
    const gl = openGl();
    const maxTextureSize = longestSide(gl);
    const float = gl.getExtension('EXT_color_buffer_float') ?? gl.getExtension('EXT_color_buffer_half_float');
    closeGl(gl);
    return {
      webgl2: { available: true, maxTextureSize },
      floatFramebuffers: check(float, "This GPU cannot draw into float textures. Use precision 'unorm8'."),
    };
  } catch {
    const reason = has('WebGL2RenderingContext')
      ? 'The browser refused a WebGL2 context. Its GPU may be blocklisted, or hardware acceleration switched off.'
      : "There is no WebGL2 here. Update the browser, or in Node use createHeadlessContext() from 'framepipe/node'.";
    return { webgl2: { available: false, reason }, floatFramebuffers: { available: false, reason } };
  }
}

async function probeWasm(): Promise<Capability> {
  return check(
    has('Worker') && (await holds(() => WebAssembly.compile(Uint8Array.from(SIMD_MODULE)))),
    "It needs workers and WebAssembly with SIMD. A content security policy must allow 'wasm-unsafe-eval'.",
  );
}

async function probeDecoder(name: Codec, wasm: Capability): Promise<Capabilities['decode'][Codec]> {
  const codec = CODECS[name];
  const config = { codec, codedWidth: 1280, codedHeight: 720 };
  const plays = (type: string): unknown =>
    document.createElement('video').canPlayType(`video/${type}; codecs="${codec}"`);
  if (await holds(async () => (await VideoDecoder.isConfigSupported(config)).supported))
    return { available: true, decoder: 'native' };
  if (await holds(() => ['mp4', 'webm'].some(plays))) return { available: true, decoder: 'element' };
  if (name === 'h265' && wasm.available) return { available: true, decoder: 'wasm' };
  return { available: false, reason: `Neither WebCodecs nor a <video> decodes ${name} here.` };
}

async function encodesOpus(): Promise<boolean | undefined> {
  return (await AudioEncoder.isConfigSupported({ codec: 'opus', sampleRate: 48000, numberOfChannels: 2 }))
    .supported;
}

async function probeEncoder(name: Codec): Promise<Capability> {
  const config = { codec: CODECS[name], width: 1280, height: 720 };
  return check(
    await holds(async () => (await VideoEncoder.isConfigSupported(config)).supported),
    has('VideoEncoder') ? `This browser has no ${name} encoder.` : lacks('WebCodecs'),
  );
}
