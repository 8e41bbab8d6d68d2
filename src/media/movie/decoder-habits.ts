import { isH264 } from '../h265/packet-units.js';
import type { Correct } from '../webcodecs/import-frame.js';
import { matrixTold } from '../webcodecs/mend.js';
import { correctionFor } from './correction.js';
import { observeHabits, type Habits } from './habits.js';
import type { MovieFile } from './movie-file.js';

let habits: Promise<Habits> | undefined;

/** How this browser converts the frames that WebCodecs decodes. */
function decoderHabits(): Promise<Habits> {
  return (habits ??= observeHabits(async ({ video, picture }, onto) => {
    const output = (frame: VideoFrame): void => {
      onto.drawImage(frame, 0, 0);
      frame.close();
    };
    const decoder = new VideoDecoder({ output, error: () => {} });
    decoder.configure((await video.getDecoderConfig())!);
    for await (const packet of picture.packetsFrom(0)) decoder.decode(new EncodedVideoChunk(packet));
    await decoder.flush();
    decoder.close();
  }));
}

export function correctorFor(file: MovieFile): Correct {
  return async ({ colorSpace }) => {
    const { config, tags } = file.format;
    const matrix = matrixTold(config);
    const obeyed = { matrix, fullRange: config.colorSpace!.fullRange };
    const seen = colorSpace.matrix === matrix ? obeyed : isH264(config) ? { ...tags, matrix } : tags;
    return correctionFor(file, seen, await decoderHabits());
  };
}
