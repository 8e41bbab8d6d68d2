import { Camera, capture, Display, Movie, MovieWriter, StreamSink } from 'framepipe';
import type { Codec, Context, MovieDecoder } from 'framepipe';
import { AlphaVideo } from 'framepipe/player';
import { OPAQUE, TRANSLUCENT, type Rgba } from './bars.js';
import { barsPicture, errorOf, expectBars, sample, within, type Check, type Outcome } from './check.js';

/** A `<video>` converts its frames itself, and what it clips cannot be put right. */
const allowedFor = (decoder: MovieDecoder): number => (decoder === 'element' ? 12 : 4);

/** Which decoder it has, and whether the browser converted the frame or its planes were read. */
export function routeOf(video: Movie | AlphaVideo): string {
  const display = video.pipe(new Display(document.createElement('canvas')));
  const stages = video.context.explain(display).passes.flatMap(({ stages }) => stages);
  display.dispose();
  const format = stages.find((name) => /^(I4\d\d|NV12|P010)/.test(name));
  return `${video.decoder} decoder, ${format ? `${format} planes` : 'whole frames'}`;
}

async function playThrough(video: Movie | AlphaVideo, bars: readonly Rgba[]): Promise<number> {
  const first = errorOf(await capture(video), bars);
  await new Promise<void>((resolve, reject) => {
    (video as Movie).once('ended', resolve).play().catch(reject);
  });
  if (video.index !== video.frameCount - 1) throw new Error(`It ended on frame ${video.index}.`);
  return Math.max(first, errorOf(await capture(video), bars));
}

async function judge(video: Movie | AlphaVideo, bars: readonly Rgba[]): Promise<Outcome> {
  return within(allowedFor(video.decoder), await playThrough(video, bars), routeOf(video));
}

function clip(
  name: string,
  file: string,
  codec: Codec = 'h264',
  decoder?: Exclude<MovieDecoder, 'custom'>,
): Check {
  return {
    name,
    needs: ({ decode }) => decode[codec],
    run: async (context) =>
      judge(await Movie.open(await sample(`check/${file}`), { context, decoder }), OPAQUE),
  };
}

async function openGift(context: Context): Promise<AlphaVideo> {
  return AlphaVideo.open(await sample('check/gift.mp4'), {
    context,
    alphaSide: 'right',
    premultiplied: true,
  });
}

export const GIFT: Check = {
  name: 'A packed gift',
  run: async (context) => judge(await openGift(context), TRANSLUCENT),
};

export const DECODERS: Check[] = [
  clip('H.264, BT.709', 'h264.mp4'),
  clip('H.264, untagged', 'h264-untagged.mp4'),
  clip('H.264, full range', 'h264-full.mp4'),
  clip('H.264 in a <video>', 'h264.mp4', 'h264', 'element'),
  clip('H.265', 'h265.mp4', 'h265'),
  clip('VP9, untagged', 'vp9-untagged.webm', 'vp9'),
  clip('AV1', 'av1.mp4', 'av1'),
  {
    name: 'Four gifts at once',
    async run(context) {
      const gifts = await Promise.all([1, 2, 3, 4].map(() => openGift(context)));
      const errors = await Promise.all(gifts.map((gift) => playThrough(gift, TRANSLUCENT)));
      const decoders = gifts.map(({ decoder }) => decoder);
      return within(Math.max(...decoders.map(allowedFor)), Math.max(...errors), decoders.join(', '));
    },
  },
];

function encoder(name: string, codec: Codec, container: 'mp4' | 'webm'): Check {
  return {
    name,
    needs: ({ encode }) => encode[codec],
    async run(context) {
      const writer = (await barsPicture(context, OPAQUE)).pipe(
        new MovieWriter({ codec, container, bitrate: 2e6 }),
      );
      for (let frame = 0; frame < 10; frame++) await writer.addFrame();
      const movie = await Movie.open(await writer.finish(), { context });
      if (movie.frameCount !== 10) throw new Error(`It wrote ${movie.frameCount} frames of 10.`);
      await movie.seek(movie.duration);
      return expectBars(movie, OPAQUE, allowedFor(movie.decoder) + 2);
    },
  };
}

export const ENCODERS: Check[] = [
  encoder('H.264', 'h264', 'mp4'),
  encoder('H.265', 'h265', 'mp4'),
  encoder('VP9', 'vp9', 'webm'),
  {
    name: 'A stream',
    needs: ({ streams }) => streams,
    async run(context) {
      const picture = await barsPicture(context, OPAQUE);
      const received = Camera.from(picture.pipe(new StreamSink()).track, { context });
      // Some browsers show a track only from its second frame on.
      const timer = setInterval(() => (context.disposed ? clearInterval(timer) : picture.invalidate()), 50);
      await new Promise((resolve, reject) => received.once('frame', resolve).once('error', reject));
      return expectBars(received, OPAQUE, 4);
    },
  },
];
