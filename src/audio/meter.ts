import { levelOf, silence, type SoundLevel } from '../media/sound/pcm.js';

/** 43 ms at 48 kHz, so that a meter which is read at 30 frames a second misses no peak. */
const WINDOW_FRAMES = 2048;

export const SILENT: SoundLevel = /* @__PURE__ */ Object.freeze({ peak: 0, rms: 0 });

/** Measures a stereo node. */
export class Meter {
  private readonly analysers: AnalyserNode[];
  private readonly planes = silence(2, WINDOW_FRAMES);

  constructor(node: AudioNode) {
    // An analyser alone would mix down first, and so halve what is on one side.
    const sides = node.connect(new ChannelSplitterNode(node.context, { numberOfOutputs: 2 }));
    this.analysers = [0, 1].map((side) => {
      return sides.connect(new AnalyserNode(node.context, { fftSize: WINDOW_FRAMES }), side) as AnalyserNode;
    });
  }

  get level(): SoundLevel {
    // A suspended context keeps its last samples.
    if (this.analysers[0]!.context.state !== 'running') return SILENT;
    this.analysers.forEach((analyser, side) => analyser.getFloatTimeDomainData(this.planes[side]!));
    return levelOf(this.planes);
  }
}
