import { abortable } from '../../base/abort.js';
import { coded, FramepipeError, show } from '../../base/errors.js';
import { defineFilter, type GraphNode } from '../../core/index.js';
import type { Rect, Size } from '../../base/geometry.js';
import { numberList } from '../../base/params.js';
import { solidColorGenerator } from '../../filters/generator/solid-color-generator.js';
import type { SceneLayer } from '../../scene/layer.js';
import { Scene } from '../../scene/scene.js';
import { capture } from '../../readback/capture.js';
import { MovieWriter } from '../../sinks/movie/movie-writer.js';
import type { FramePosition } from '../../media/time/playable.js';
import { optionsOf } from '../options.js';
import { arrangeHalves, arrangeVap, type Arrangement } from './arrange.js';
import { openArt, type Art, type PackInput } from './art.js';
import { withMetadataFirst } from './embed.js';
import {
  MAX_FRAMES,
  packSettingsOf,
  type PackedSlot,
  type PackOptions,
  type PackSettings,
} from './options.js';
import { vapJson, type Places } from './vap-json.js';

/** What {@link packAlphaVideo} gives. */
export interface PackedVideo {
  /** An MP4, which begins with its metadata and its index. */
  readonly file: Blob;
  /** VAP's JSON, which Tencent's web player needs as its `config` for either format. */
  readonly metadata: object;
}

const alphaAsGrey = defineFilter({
  name: 'alphaAsGrey',
  alpha: 'premultiplied',
  opaque: true,
  glsl: 'return image.aaaa;',
});

/** Writes anything with alpha as a transparent MP4 gift. */
export async function packAlphaVideo(source: PackInput, given: PackOptions = {}): Promise<PackedVideo> {
  const { context, signal, ...options } = optionsOf('packAlphaVideo', given);
  return abortable(signal, async () => {
    const settings = packSettingsOf(options);
    const art = await openArt(source, settings, { context, signal });
    const made: GraphNode[] = [];
    try {
      return await write(art, settings, (node) => (made.push(node), node), signal);
    } catch (cause) {
      throw coded(cause, 'CALLBACK_FAILED', "onFrame, or a slot's at, threw. Catch errors inside it.");
    } finally {
      for (const node of made) node.dispose();
      art.dispose?.();
    }
  });
}

/** Notes a node that is to be disposed of afterwards. */
type Own = <Node extends GraphNode>(node: Node) => Node;

async function write(art: Art, settings: PackSettings, own: Own, signal?: AbortSignal): Promise<PackedVideo> {
  const { node, frameCount, frameRate, sound } = art;
  const { format, slots, codec, quality, bitrate, alphaSide = 'left', alphaScale = 1 } = settings;
  if (frameCount > MAX_FRAMES)
    throw new FramepipeError(
      'TOO_LARGE',
      `The gift would have ${frameCount} frames. Keep it to ${MAX_FRAMES}.`,
    );
  const goTo = async (index: number): Promise<Places> => {
    const position = { index, time: index / frameRate };
    await art.goTo?.(index);
    await settings.onFrame?.(position);
    return slots.map((slot) => placeOf(slot, position));
  };

  const frames = [await goTo(0)];
  const size = settings.size ?? (await sizeOfNode(node));
  const arrangement =
    format === 'vap'
      ? arrangeVap(
          size,
          alphaScale,
          slots.map((slot) => slot.size),
        )
      : arrangeHalves(size, alphaSide);
  const { scene, masks } = compose(node, slots, arrangement, own);
  const { bFrames = format !== 'vap', audio = sound } = settings;
  const writer = scene.pipe(own(new MovieWriter({ codec, quality, bitrate, frameRate, bFrames, audio })));
  for (let index = 0; index < frameCount; index++) {
    const places = (frames[index] ??= await goTo(index));
    masks.forEach((mask, slot) => mask.set({ visible: !!places[slot] }));
    await writer.addFrame(index / frameRate, { signal });
  }

  const video = await writer.finish({ signal });
  const vap = vapJson(arrangement, frameRate, slots, frames);
  const metadata = format === 'vap' ? vap : { ...vap, alphaSide };
  return { file: await withMetadataFirst(video, metadata), metadata };
}

/** The packed frame. Art over black is its premultiplied colour, glows included. */
function compose(
  art: GraphNode,
  slots: readonly PackedSlot[],
  { frameSize: [width, height], colorRect, alphaRect, masks }: Arrangement,
  own: Own,
): { scene: Scene; masks: SceneLayer[] } {
  const { context } = art;
  const scene = own(new Scene({ context, width, height, background: [0, 0, 0] }));
  const add = (node: GraphNode, [x, y, width, height]: Rect): SceneLayer =>
    scene.add(node, { x, y, width, height });
  const grey = (node: GraphNode): GraphNode => node.pipe(own(alphaAsGrey()));
  const solid = (): GraphNode => own(solidColorGenerator({ context, color: [1, 1, 1] }));
  add(art, colorRect);
  add(grey(art), alphaRect);
  return { scene, masks: slots.map(({ mask }, index) => add(mask ? grey(mask) : solid(), masks[index]!)) };
}

async function sizeOfNode(node: GraphNode): Promise<Size> {
  const { width, height } = await capture(node);
  return [width, height];
}

function placeOf({ name, at }: PackedSlot, position: FramePosition): Rect | undefined {
  const given = typeof at === 'function' ? at(position) : at;
  if (!given) return;
  const rect = numberList(given, 4)?.map(Math.round) as Rect | undefined;
  if (rect) return rect[2] > 0 && rect[3] > 0 ? rect : undefined;
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `Slot ${show(name)} is at ${show(given)} on frame ${position.index}. Give [x, y, width, height], or nothing.`,
  );
}
