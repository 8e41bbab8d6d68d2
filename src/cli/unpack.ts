import { basename, join } from 'node:path';
import {
  FilePathTarget,
  Output,
  Quality,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from 'mediabunny';
import { AlphaVideo } from '../player/index.js';
import { capture, captureBlob } from '../readback/index.js';
import { numberFlag, OUTPUT_FLAGS, QUALITY_FLAG, UsageError, type Command, type Job } from './command.js';
import { checkFree, CONTAINERS, extensionOf, isPicture, writeInto, writeWhole } from './files.js';
import { openingOf, SIDE_FLAG } from './gifts.js';
import { complete, Soundtrack } from './soundtrack.js';
import { saveBlob } from './write.js';

export const unpack: Command = {
  operands: ['GIFT'],
  help: 'Unpack a gift into a folder of PNGs, or into a WebM with alpha. Its slots are left empty.',
  flags: { ...OUTPUT_FLAGS, ...SIDE_FLAG, ...QUALITY_FLAG },

  async run(job) {
    const [input = ''] = job.operands;
    const output = job.flags.output as string;
    const isWebm = extensionOf(output) === '.webm';
    if (!isWebm && (isPicture(output) || CONTAINERS.has(extensionOf(output))))
      throw new UsageError('Name a folder, or a .webm file, as the output.');
    const gift = await AlphaVideo.open(input, openingOf(job));
    const { frameCount, frameRate } = gift;
    const eachFrame = async (use: (index: number, time: number) => Promise<void>): Promise<void> => {
      for await (const { index, time } of gift.frames({ signal: job.signal })) {
        await use(index, time);
        job.terminal.progress(Math.min(1, (index + 1) / frameCount), basename(output));
      }
    };
    const nameOf = (index: number): string => `${String(index).padStart(5, '0')}.png`;
    if (isWebm) await writeWhole(job, output, [input], (to) => writeWebm(job, gift, to, eachFrame));
    else {
      checkFree(job, join(output, nameOf(0)));
      await writeInto(job, output, (scratch) =>
        eachFrame(async (index) => saveBlob(join(scratch, nameOf(index)), await captureBlob(gift))),
      );
    }
    return {
      summary: `Wrote ${frameCount} frames to ${output}.`,
      report: { written: [output], frameCount, frameRate },
    };
  },
};

async function writeWebm(
  job: Job,
  gift: AlphaVideo,
  to: string,
  eachFrame: (use: (index: number, time: number) => Promise<void>) => Promise<void>,
): Promise<void> {
  const { duration, frameRate } = gift;
  const output = new Output({ format: new WebMOutputFormat(), target: new FilePathTarget(to) });
  const quality = new Quality({ quality: numberFlag(job, 'quality', 0, 1) ?? 0.75 });
  const video = new VideoSampleSource({ codec: 'vp9', quality, alpha: 'keep' });
  output.addVideoTrack(video);
  const sound = await Soundtrack.addTo(output, 'webm', gift, job.context);
  await complete(output, sound, duration, () =>
    eachFrame(async (_, timestamp) => {
      const { data, width, height } = await capture(gift);
      const sample = new VideoSample(data, {
        format: 'RGBA',
        codedWidth: width,
        codedHeight: height,
        timestamp,
        duration: 1 / frameRate,
      });
      await video.add(sample).finally(() => sample.close());
      await sound?.reach(timestamp, duration);
    }),
  );
}
