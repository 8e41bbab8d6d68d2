// What a clip's options amount to. A cut never changes, so playback and writers can hold on to one.
import { FramepipeError } from '../base/errors.js';
import { postOrder } from '../base/traverse.js';
import { GraphNode, type BaseNode } from '../core/index.js';
import type { ClipPort } from '../media/sound/clip-port.js';
import type { PcmSource } from '../media/sound/pcm.js';
import { isCueable } from '../media/time/cueable.js';
import type { Playable } from '../media/time/playable.js';
import { EXACT } from '../media/time/search.js';
import { durationOf, type ClipOptions, type ClipSource } from './clip-options.js';

/** Something with a time of its own: a movie, a clock, a sound or another timeline. */
export type Player = BaseNode & Playable & { readonly soundPort?: ClipPort };

export interface Cut {
  readonly source: ClipSource;
  readonly options: ClipOptions;
  readonly at: number;
  /** Infinity for one that lasts as long as the timeline. */
  readonly end: number;
  /** The part of the source that is used. */
  readonly from: number;
  readonly to: number;
  readonly speed: number;
  /** How long its transition takes. */
  readonly overlap: number;
  /** What goes by the source's time. */
  readonly players: readonly Player[];
  /** What goes by the transition's time, such as a stinger's movie. */
  readonly effectPlayers: readonly Player[];
  readonly sounds: readonly PcmSource[];
}

/** Containers round times to milliseconds. */
const ROUNDING = 1e-3;

export const hasPicture = (cut: Pick<Cut, 'source'>): boolean => cut.source instanceof GraphNode;

/** The nodes above some others, as far as the first movie or timeline on each way. */
export function nodesAbove(nodes: readonly (BaseNode | undefined)[]): BaseNode[] {
  return postOrder(
    nodes.filter((node) => !!node),
    (node) => (isCueable(node) ? [] : node.inputs),
  );
}

/** A gift is left out, since its movie lies above it. */
export function playersAbove(...nodes: (BaseNode | undefined)[]): Player[] {
  const isPlayer = (node: BaseNode): node is Player =>
    isCueable(node) || ('frames' in node && !(node.inputs.length && 'soundPort' in node));
  return nodesAbove(nodes).filter(isPlayer);
}

/** It throws, naming the field, if the trim does not lie within the source. */
export function cutOf(source: ClipSource, options: ClipOptions): Cut {
  const { at = 0, from = 0, duration, speed = 1, loop, mask, transition } = options;
  const own = playersAbove(source);
  const length = Math.min(...own.map((player) => player.duration));
  const refuse = (field: string, value: number, problem: string): never => {
    throw new FramepipeError('INVALID_ARGUMENT', `The clip's ${field} is ${value}. ${problem}.`);
  };
  const seconds = (time: number): string => `${Number(time.toFixed(3))} s`;
  if (from >= length)
    refuse('from', from, `Its source ends at ${seconds(length)}, so it must be before that`);
  const { to = length } = options;
  if (to > length + ROUNDING)
    refuse('to', to, `Its source ends at ${seconds(length)}, so it must not be after that`);
  if (to <= from) refuse('to', to, `It must be after from, which is ${from}`);
  const available = (to - from) / speed;
  if (duration && !loop && duration > available + ROUNDING)
    refuse(
      'duration',
      duration,
      `Its source has only ${seconds(available)} to give. Shorten it, or pass { loop: true }`,
    );
  return {
    source,
    options,
    at,
    end: at + (duration ?? (loop ? Infinity : available)),
    from,
    to: Math.min(to, length),
    speed,
    overlap: durationOf(transition),
    players: playersAbove(source, mask),
    effectPlayers: playersAbove(transition?.matte, transition?.overlay),
    sounds: own.flatMap(({ soundPort }) => (soundPort?.describe() && soundPort.source) ?? []),
  };
}

export function isActive({ at, end }: Cut, time: number): boolean {
  return time + EXACT >= at && time + EXACT < end;
}

/** The source's time at one of the timeline's. Past its end, a cut holds its last moment. */
export function sourceTimeOf({ at, end, from, to, speed, options }: Cut, time: number): number {
  const elapsed = Math.max(0, (time + EXACT < end ? time : end - (2 * ROUNDING) / speed) - at) * speed;
  return from + (options.loop ? Math.max(0, ((elapsed + EXACT) % (to - from)) - EXACT) : elapsed);
}

/** The time that its keyframes go by. */
export function keyframeTimeOf({ at, options }: Cut, time: number): number {
  return time - at + (options.keyframeOffset ?? 0);
}

/** From 0 to 1, over `length` seconds. */
export function ramp(elapsed: number, length = 0): number {
  return length ? Math.min(1, Math.max(0, elapsed / length)) : 1;
}

/** What its fades leave of it, in a timeline of that duration. */
export function fadeOf({ at, end, options }: Cut, time: number, duration: number): number {
  return ramp(time - at, options.fadeIn) * ramp(Math.min(end, duration) - time, options.fadeOut);
}

/** Whether it says where it lies. */
export function isPlaced({ options: { x, y, width, height, matrix, mesh } }: Cut): boolean {
  return (x ?? y ?? width ?? height ?? matrix ?? mesh) !== undefined;
}

/** What it is, going by the first source above it. */
export function kindOf({ source }: Cut): 'Sound' | 'TextSource' | 'Captions' | 'picture' {
  const { name } = nodesAbove([source])[0]!;
  return name === 'Sound' || name === 'TextSource' || name === 'Captions' ? name : 'picture';
}

/** The cut that a transition comes from: one that ends during it. One of the same sort is preferred to a title or a sticker. */
export function outgoingOf(cut: Cut, cuts: readonly Cut[]): Cut | undefined {
  if (!cut.overlap) return;
  const endsDuring = ({ at, end }: Cut): boolean =>
    at < cut.at && end > cut.at - ROUNDING && end < cut.at + cut.overlap + ROUNDING;
  const isAlike = (other: Cut): boolean => isPlaced(other) === isPlaced(cut) && kindOf(other) === kindOf(cut);
  return cuts
    .filter((other) => endsDuring(other) && hasPicture(other) === hasPicture(cut))
    .filter((other) => (other.options.order ?? 0) === (cut.options.order ?? 0))
    .sort((a, b) => Number(isAlike(b)) - Number(isAlike(a)) || b.end - a.end)[0];
}

export function sharedSourceError({ name }: BaseNode, time: number): FramepipeError {
  return new FramepipeError(
    'INVALID_ARGUMENT',
    `Two clips need one ${name} at ${Number(time.toFixed(3))} s, and it can be at only one time. Change the clip's at, or open the file twice.`,
  );
}

/** Throws if the cut needs a movie while another has it. A transition needs the clip before it too. */
export function checkSharing(cut: Cut, others: readonly Cut[]): void {
  const startOf = ({ at, overlap }: Cut): number => at + (overlap ? -ROUNDING : EXACT);
  for (const other of hasPicture(cut) ? others : []) {
    if (startOf(cut) >= other.end || startOf(other) >= cut.end) continue;
    const shared = cut.players.find((player) => other.players.includes(player));
    if (shared) throw sharedSourceError(shared, Math.max(cut.at, other.at));
  }
}
