import { basename } from 'node:path';
import {
  EncodedPacketSink,
  EncodedVideoPacketSource,
  FilePathSource,
  FilePathTarget,
  Input,
  MP4,
  Mp4OutputFormat,
  Output,
  type InputVideoTrack,
} from 'mediabunny';
import { abortable } from '../base/abort.js';
import { argumentError } from '../base/errors.js';
import { ASSETS_FLAG, OUTPUT_FLAGS, UsageError, type Command } from './command.js';
import { CONTAINERS, extensionOf, writeWhole } from './files.js';
import { openProject } from './project.js';
import { rangeOf, type FrameRange } from './ranges.js';
import { driverOf } from './render.js';
import { complete, Soundtrack } from './soundtrack.js';

interface Part extends FrameRange {
  readonly path: string;
}

export const join: Command = {
  operands: ['PROJECT', 'PART...'],
  help: "Join the ranges that render --frames wrote, in any order, into one MP4. Their pictures are copied, and the\nproject's sound is encoded once, so there is no seam.",
  flags: { ...OUTPUT_FLAGS, ...ASSETS_FLAG },

  async run(job) {
    const { signal, terminal, context } = job;
    const [file, ...paths] = job.operands;
    const target = job.flags.output as string;
    if (CONTAINERS.get(extensionOf(target)) !== 'mp4')
      throw new UsageError('join writes MP4. End the output in .mp4.');
    const project = await openProject(job, file!);
    const loaded = project.load();
    const { player, frameCount, frameRate } = driverOf(loaded);
    if (!frameRate) throw new UsageError('join needs a project with a Timeline or a Clock.');
    const parts = await partsOf(paths, frameCount);
    const duration = frameCount / frameRate;
    const first = await withTrack(parts[0]!, async (track) => ({
      codec: (await track.getCodec())!,
      config: (await track.getDecoderConfig())!,
    }));
    for (const part of parts) {
      if (codingOf((await withTrack(part, (track) => track.getDecoderConfig()))!) !== codingOf(first.config))
        throw argumentError(
          `${part.path} is not coded as ${parts[0]!.path} is. Render every range with the same options.`,
        );
    }

    await writeWhole(job, target, [...project.files, ...paths], async (to) => {
      const output = new Output({ format: new Mp4OutputFormat(), target: new FilePathTarget(to) });
      const video = new EncodedVideoPacketSource(first.codec);
      output.addVideoTrack(video, { frameRate });
      const sound = await Soundtrack.addTo(output, 'mp4', loaded.mixer ?? player, context);
      let copied = 0;
      const copy = async (track: InputVideoTrack, part: Part): Promise<void> => {
        const start = await track.getFirstTimestamp();
        for await (const packet of new EncodedPacketSink(track).packets()) {
          const timestamp = (part.first + Math.round((packet.timestamp - start) * frameRate)) / frameRate;
          const moved = packet.clone({ timestamp, duration: 1 / frameRate });
          await abortable(signal, () => video.add(moved, { decoderConfig: first.config }));
          await sound?.reach(timestamp, duration);
          terminal.progress(++copied / frameCount, basename(target));
        }
        if (copied !== part.end)
          throw argumentError(`${part.path} does not hold all of its frames. Render it again.`);
      };
      await complete(output, sound, duration, async () => {
        for (const part of parts) await withTrack(part, (track) => copy(track, part));
        video.close();
      });
    });
    return { summary: `Wrote ${target}.`, report: { written: [target], frameCount, frameRate } };
  },
};

/** In order. It throws unless they hold each frame once. */
async function partsOf(paths: readonly string[], frameCount: number): Promise<Part[]> {
  const parts: Part[] = [];
  for (const path of paths) parts.push({ path, ...(await rangeOf(path)) });
  parts.sort((a, b) => a.first - b.first);
  let reached = 0;
  for (const { path, first, end } of [...parts, { path: '', first: frameCount, end: frameCount }]) {
    if (first > reached)
      throw argumentError(`Frames ${reached}:${first} are missing. Render that range too.`);
    if (first < reached || end > frameCount)
      throw argumentError(
        `${path} holds frames ${first}:${end}, which another range holds or the project lacks. Leave it out.`,
      );
    reached = end;
  }
  return parts;
}

async function withTrack<Result>(
  { path }: Part,
  use: (track: InputVideoTrack) => Promise<Result>,
): Promise<Result> {
  const input = new Input({ formats: [MP4], source: new FilePathSource(path) });
  try {
    return await use((await input.getPrimaryVideoTrack())!);
  } finally {
    input.dispose();
  }
}

/** All that a decoder is set up by. One track can have only one. */
function codingOf({ codec, codedWidth, codedHeight, description }: VideoDecoderConfig): string {
  return [codec, codedWidth, codedHeight, description as Uint8Array | undefined].join(' ');
}
