import { FramepipeError, show } from '../base/errors.js';
import { postOrder } from '../base/traverse.js';
import { BaseNode, GraphNode, type Context } from '../core/index.js';
import { checkClipOptions, type ClipSource } from './clip-options.js';
import { checkObject, Clip, type ClipHost } from './clip.js';
import { checkSharing, cutOf, hasPicture, type Cut } from './cut.js';

const MAX_CLIPS = 2000;

/** A timeline, as its list of clips sees it. */
interface ListHost {
  readonly node: BaseNode & { readonly context: Context; readonly duration: number };
  /** `isLook` if only a layer's options have changed. */
  changed(isLook: boolean): void;
  added(cut: Cut): void;
}

/** A timeline's clips. It checks each edit before it changes anything. */
export class ClipList implements ClipHost {
  /** A new array after each edit that adds or removes one. */
  clips: readonly Clip[] = [];
  private known?: { readonly cuts: readonly Cut[]; readonly end: number };

  constructor(private readonly host: ListHost) {}

  get cuts(): readonly Cut[] {
    return this.summary().cuts;
  }

  /** When the last clip ends, of those that have an end of their own. */
  get end(): number {
    return this.summary().end;
  }

  duration(): number {
    return this.host.node.duration;
  }

  add(source: ClipSource, options: object): Clip {
    checkObject('Timeline.add', options);
    const clip = this.insert(this.check(source, options));
    this.changed(false);
    return clip;
  }

  check(source: ClipSource, given: object, replaced?: Clip): Cut {
    const { node } = this.host;
    node.checkUsable();
    if (!(source instanceof GraphNode || (source instanceof BaseNode && 'frames' in source)))
      throw new FramepipeError(
        'INVALID_ARGUMENT',
        `The clip's source is ${show(source)}. Pass a node or a Sound.`,
      );
    const options = checkClipOptions(given, hasPicture({ source }), node.context);
    const { mask, transition } = options;
    const feeds = {
      source,
      mask,
      'transition.matte': transition?.matte,
      'transition.overlay': transition?.overlay,
    };
    for (const [field, feed] of Object.entries(feeds)) if (feed) this.checkFeed(field, feed);
    const others = this.cuts.filter((cut) => cut !== replaced?.cut);
    const at = options.at ?? defaultStart(cutOf(source, options), others);
    const cut = cutOf(source, Object.freeze({ ...options, at }));
    checkSharing(cut, others);
    return cut;
  }

  insert(cut: Cut, after?: Clip): Clip {
    if (this.clips.length >= MAX_CLIPS)
      throw new FramepipeError(
        'TOO_LARGE',
        `The timeline has ${MAX_CLIPS} clips already. Remove some, or nest timelines.`,
      );
    const clip = new Clip(cut, this);
    const place = after ? this.clips.indexOf(after) + 1 : this.clips.length;
    this.clips = [...this.clips.slice(0, place), clip, ...this.clips.slice(place)];
    this.host.added(cut);
    return clip;
  }

  remove(clip: Clip): void {
    this.clips = this.clips.filter((each) => each !== clip);
    this.changed(false);
  }

  changed(isLook: boolean): void {
    this.known = undefined;
    this.host.changed(isLook);
  }

  private summary(): NonNullable<ClipList['known']> {
    if (this.known) return this.known;
    const cuts = this.clips.map(({ cut }) => cut);
    return (this.known = { cuts, end: lastEndOf(cuts) });
  }

  private checkFeed(field: string, feed: BaseNode): void {
    const { node } = this.host;
    feed.checkUsable();
    // Another timeline's clips feed it only while they are on show.
    const feedsOf = (each: BaseNode & { clips?: readonly Clip[] }): (BaseNode | undefined)[] =>
      each.clips?.flatMap(({ source, params }) => [source, params.mask]) ?? each.inputs;
    if (postOrder([feed], feedsOf).includes(node))
      throw new FramepipeError(
        'CYCLE',
        `The clip's ${field} would put the timeline inside itself. Use another timeline for it.`,
      );
    node.checkFeed(feed);
  }
}

function lastEndOf(cuts: readonly Cut[]): number {
  return cuts.reduce((last, { end }) => (end < Infinity ? Math.max(last, end) : last), 0);
}

/** Pictures follow pictures, and sounds follow sounds. */
function defaultStart(cut: Cut, others: readonly Cut[]): number {
  if (cut.end === Infinity) return 0;
  return Math.max(
    0,
    lastEndOf(others.filter((other) => hasPicture(other) === hasPicture(cut))) - cut.overlap,
  );
}
