// One edit in each library: two clips of 2 s that cross over for 0.5 s, both with more saturation, and a title for 1 s.
import { createContext, Movie, MovieWriter, TextSource, Timeline } from 'framepipe';
import { saturation } from 'framepipe/filters';
import * as bunny from 'mediabunny';
import { copier } from './copier.js';
// The peers load all their code up front. Ours would otherwise come from the dev server, file by file, while it is timed.
import '../../src/media/movie/open-movie.js';
import '../../src/sinks/movie/output-file.js';
import '../../src/sinks/movie/sound-track.js';

const SIZE = { width: 1920, height: 1080 };
const BITRATE = 8e6;

// Whatever each library asks for, its encoder gets the same settings.
const { configure } = VideoEncoder.prototype;
VideoEncoder.prototype.configure = function ({ width, height, avc }) {
  configure.call(this, { width, height, avc, codec: 'avc1.42002a', bitrate: BITRATE, framerate: 30 });
};

/** When each full-size frame reached an encoder. */
const encodedAt = [];
const { encode } = VideoEncoder.prototype;
VideoEncoder.prototype.encode = function (frame, options) {
  if (frame.displayWidth === SIZE.width) encodedAt.push(performance.now());
  encode.call(this, frame, options);
};

const inputOf = (blob) => new bunny.Input({ formats: [bunny.MP4], source: new bunny.BlobSource(blob) });

async function exportWithFramepipe(file, edit) {
  const context = createContext();
  const timeline = new Timeline({ ...SIZE, context });
  edit(timeline, ...(await Promise.all([file, file].map((each) => Movie.open(each, { context })))));
  const writer = timeline.pipe(new MovieWriter({ codec: 'h264', bitrate: BITRATE, frameRate: 30 }));
  return writer.transcode(timeline).finally(() => context.dispose());
}

/** The edit's frames with nothing but `change` between the codecs. */
async function recode(file, change) {
  const output = new bunny.Output({
    format: new bunny.Mp4OutputFormat(),
    target: new bunny.BufferTarget(),
  });
  const video = new bunny.VideoSampleSource({
    codec: 'avc',
    quality: new bunny.Quality({ bitrate: BITRATE }),
  });
  output.addVideoTrack(video, { frameRate: 30 });
  await output.start();
  let index = 0;
  for (const end of [1.5, 2]) {
    for await (const sample of new bunny.VideoSampleSink(await inputOf(file).getPrimaryVideoTrack()).samples(
      0,
      end,
    )) {
      sample.setTimestamp(index++ / 30);
      const changed = await change(sample);
      await video.add(changed);
      for (const each of new Set([sample, changed])) each.close();
    }
  }
  await output.finalize();
  return new Blob([output.target.buffer]);
}

/** Loaded before the clock starts, and only by the page that needs one. */
const LIBRARIES = {
  WebAV: () => import('@webav/av-cliper'),
  'Diffusion Studio': () => import('@diffusionstudio/core'),
};

const CONTENDERS = {
  Framepipe: (file) =>
    exportWithFramepipe(file, (timeline, a, b) => {
      timeline.add(a.pipe(saturation({ saturation: 1.3 })));
      timeline.add(b.pipe(saturation({ saturation: 1.3 })), { transition: { duration: 0.5 } });
      const title = new TextSource({ text: 'Summer', fontSize: 120, context: timeline.context });
      timeline.add(title, { at: 0.25, duration: 1 });
    }),

  async WebAV(file, _, { Combinator, ImgClip, MP4Clip, OffscreenSprite, renderTxt2ImgBitmap }) {
    const combinator = new Combinator({ ...SIZE, fps: 30, bitrate: BITRATE, audio: false });
    const canvas = new OffscreenCanvas(SIZE.width, SIZE.height);
    const pen = Object.assign(canvas.getContext('2d'), { filter: 'saturate(1.3)' });
    for (const offset of [0, 1.5e6]) {
      const clip = new MP4Clip(file.stream(), { audio: false });
      // It has no colour adjustment of its own. This is where its manual puts one.
      clip.tickInterceptor = async (_, result) => {
        if (!result.video) return result;
        pen.drawImage(result.video, 0, 0);
        result.video.close();
        return { ...result, video: canvas.transferToImageBitmap() };
      };
      const sprite = Object.assign(new OffscreenSprite(clip), { time: { offset, duration: 2e6 } });
      if (offset)
        sprite.setAnimation(
          { from: { opacity: 0 }, '25%': { opacity: 1 }, to: { opacity: 1 } },
          { duration: 2e6 },
        );
      await combinator.addSprite(sprite);
    }
    const title = new OffscreenSprite(
      new ImgClip(await renderTxt2ImgBitmap('Summer', 'font: 120px sans-serif; color: white')),
    );
    Object.assign(title.rect, { x: 740, y: 470 });
    await combinator.addSprite(Object.assign(title, { time: { offset: 0.25e6, duration: 1e6 } }));
    return new Response(combinator.output()).blob();
  },

  async 'Diffusion Studio'(file, _, studio) {
    const composition = new studio.Composition(SIZE);
    const source = await studio.Source.from(new File([file], 'clip.mp4', { type: 'video/mp4' }));
    const effects = [{ type: 'saturate', value: 130 }];
    const frames = [
      { time: 0, value: 0 },
      { time: 0.5, value: 100 },
    ];
    const clips = [
      new studio.VideoClip(source, { effects }),
      new studio.VideoClip(source, { effects, delay: 1.5, animations: [{ key: 'opacity', frames }] }),
      new studio.TextClip({
        text: 'Summer',
        fontSize: 30,
        align: 'center',
        position: 'center',
        delay: 0.25,
        duration: 1,
      }),
    ];
    for (const clip of clips) await (await composition.add(new studio.Layer())).add(clip);
    const settings = { video: { codec: 'avc', bitrate: BITRATE, fps: 30 }, audio: { enabled: false } };
    const { data, error } = await new studio.Encoder(composition, settings).render();
    if (error) throw error;
    return data;
  },

  'Framepipe, cuts alone': (file) =>
    exportWithFramepipe(file, (timeline, a, b) => {
      timeline.add(a, { to: 1.5 });
      timeline.add(b);
    }),

  async 'Framepipe, a movie straight into a writer'(_, whole) {
    const context = createContext();
    const movie = await Movie.open(whole, { context });
    const writer = movie.pipe(new MovieWriter({ codec: 'h264', bitrate: BITRATE, frameRate: 30 }));
    return writer.transcode(movie).finally(() => context.dispose());
  },

  'Decoding, one GL copy and encoding': (file) => recode(file, copier(SIZE)),
  'Decoding and encoding alone': (file) => recode(file, (sample) => sample),
};

window.bench = {
  names: Object.keys(CONTENDERS),
  /** From the file's bytes to the exported ones. */
  async run(name) {
    const load = async (file) => (await fetch(`/files/${file}`)).blob();
    const files = await Promise.all(['clip.mp4', 'whole.mp4'].map(load));
    const library = await LIBRARIES[name]?.();
    const start = performance.now();
    const written = await CONTENDERS[name](...files, library);
    const end = performance.now();
    const { packetCount } = await (await inputOf(written).getPrimaryVideoTrack()).computePacketStats();
    return {
      seconds: (end - start) / 1e3,
      startUp: (encodedAt[0] - start) / 1e3,
      frames: packetCount,
      megabytes: written.size / 1e6,
    };
  },
};
