import {
  BaseNode,
  drawn,
  HistoryBuffer,
  Source,
  type Context,
  type Description,
  type Inputs,
  type SourceOptions,
} from '../core/index.js';
import { sameNumbers, type Size } from '../base/geometry.js';
import { checkOptions } from '../base/params.js';
import { SOURCE_OPTIONS } from './source-options.js';

const EMPTY: Size = [1, 1];

/**
 * Gives what was piped into it one source frame ago, and transparent black before that.
 * It is the one node through which the graph may loop.
 */
export class FrameHistory extends Source {
  private readonly buffer = new HistoryBuffer(() => this.follow());
  private readonly recorder = new Recorder(this.buffer, this.context);

  constructor(options: SourceOptions = {}) {
    super('FrameHistory', checkOptions('FrameHistory', SOURCE_OPTIONS, options));
  }

  /** @internal The graph sees two unconnected nodes, and so no cycle. */
  override get receiver(): BaseNode {
    return this.recorder;
  }

  override dispose(): void {
    super.dispose();
    this.recorder.dispose();
    this.buffer.clear();
  }

  /** @internal */
  protected describe(): Description {
    const size = this.buffer.size ?? EMPTY;
    return { image: this.buffer.recall(size, size, 'premultiplied') };
  }

  private follow(): void {
    const size = this.buffer.size ?? EMPTY;
    if (!sameNumbers(size, this.description?.image?.size)) this.invalidateStructure();
    this.resize(size);
  }
}

class Recorder extends BaseNode {
  constructor(
    private readonly buffer: HistoryBuffer,
    context: Context,
  ) {
    super('FrameHistory', 1, context);
  }

  protected describe([image]: Inputs): Description {
    return { outputs: image && [{ kind: 'history', recipe: drawn(image), buffer: this.buffer }] };
  }
}
