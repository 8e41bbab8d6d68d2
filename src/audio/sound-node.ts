import { FramepipeError } from '../base/errors.js';
import { BaseNode, type Context, type Description } from '../core/index.js';
import type { SoundPort } from '../media/sound/sound-port.js';
import type { Audible } from '../media/sound/sound-source.js';

/** Sound with no picture. It belongs to a context, as a source does, and is disposed with it. */
export abstract class SoundNode<Events> extends BaseNode<Events> implements Audible {
  /** @internal */
  abstract readonly soundPort: SoundPort;

  protected constructor(name: string, context: Context) {
    super(name, 0, context);
  }

  override get context(): Context {
    return super.context!;
  }

  /** Its live sound, for WebRTC: one track for its whole life. It needs Web Audio. */
  get audioTrack(): MediaStreamTrack {
    return this.soundPort.track;
  }

  /** Stops the sound, and ends `audioTrack`. */
  override dispose(): void {
    this.soundPort.close();
    super.dispose();
  }

  /** @internal */
  protected describe(): Description {
    const message = `A ${this.name} has no picture. Give it to a Mixer, or to a MovieWriter as { audio }.`;
    return { error: new FramepipeError('NO_FRAME', message) };
  }
}
