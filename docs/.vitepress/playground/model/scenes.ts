// A scene's layers, as the inputs of its card.
import { keyframes, keyframesOf, Scene, TextSource } from 'framepipe';
import type { GraphNode, LayerOptions, ParamSpecs, SceneLayer, Size } from 'framepipe';
import { isOverlay, originOf, sizeOf } from './nodes.js';
import { settingsOf } from './settings.js';

const BLEND_MODES =
  `normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light
  difference exclusion hue saturation color luminosity add subtract`.split(/\s+/);

export const SCENE_SPECS: ParamSpecs = {
  width: { type: 'integer', default: 1280 },
  height: { type: 'integer', default: 720 },
  background: { type: 'color', default: [0, 0, 0, 0] },
};

/** Text takes no keyframes, so these have no sliders. Its layer's settings move it, scale it and fade it. */
export const TEXT_SPECS: ParamSpecs = {
  fontFamily: { type: 'choice', options: ['sans-serif', 'serif', 'monospace'], default: 'sans-serif' },
  fontWeight: { type: 'choice', options: ['normal', 'bold'], default: 'bold' },
  fontSize: { type: 'number', default: undefined, unit: 'pixels' },
  color: { type: 'color', default: [1, 1, 1] },
  strokeWidth: { type: 'number', default: undefined, unit: 'pixels' },
  strokeColor: { type: 'color', default: [0, 0, 0] },
  textAlign: { type: 'choice', options: ['left', 'center', 'right'], default: 'center' },
};

export function layerSpecsOf({ width, height }: Scene): ParamSpecs {
  return {
    x: { type: 'number', default: width / 2, range: [-width / 2, 1.5 * width], unit: 'pixels' },
    y: { type: 'number', default: height / 2, range: [-height / 2, 1.5 * height], unit: 'pixels' },
    width: { type: 'number', default: undefined, range: [0, 2 * width], unit: 'pixels' },
    height: { type: 'number', default: undefined, range: [0, 2 * height], unit: 'pixels' },
    rotation: { type: 'number', default: 0, range: [-180, 180], unit: 'degrees' },
    opacity: { type: 'number', default: 1, range: [0, 1] },
    cornerRadius: { type: 'number', default: 0, range: [0, height / 2], unit: 'pixels' },
    fit: { type: 'choice', options: ['contain', 'cover', 'fill'], default: 'contain' },
    blendMode: { type: 'choice', options: BLEND_MODES, default: 'normal' },
  };
}

/** A scene of the size of `node`, which fills it. */
export function sceneOn(node: GraphNode): Scene {
  const [width, height] = sizeOf(node) ?? [1280, 720];
  const scene = new Scene({ width, height });
  setLayer(scene, 0, node);
  return scene;
}

/** In a size that suits `scene`. */
export function textFor({ width, height }: Scene): TextSource {
  const fontSize = Math.ceil(Math.min(width, height) / 6);
  const style = { fontFamily: 'sans-serif', fontWeight: 'bold', textAlign: 'center' } as const;
  return new TextSource({ text: 'Hello', ...style, fontSize, strokeWidth: Math.round(fontSize / 24) });
}

/** In the middle. Text has its own size, the backdrop and gifts have the scene's, and any other picture is an inset. */
function firstPlaceOf(node: GraphNode, { width, height, layers }: Scene): LayerOptions {
  const origin = originOf(node);
  const share = layers.length && !isOverlay(origin) ? 0.5 : 1;
  const box = origin instanceof TextSource ? {} : { width: share * width, height: share * height };
  return { x: width / 2, y: height / 2, anchor: [0.5, 0.5], fit: 'contain', ...box };
}

/** Gives a layer another node, or removes it. One past the last adds a layer in front. */
export function setLayer(scene: Scene, index: number, node: GraphNode | undefined): void {
  const [old, ...inFront] = scene.layers.slice(index);
  if (node) {
    scene.add(node, old ? settingsOf(old) : firstPlaceOf(node, scene));
    inFront.forEach((layer) => bringToFront(scene, layer));
  }
  old?.remove();
}

export function bringToFront(scene: Scene, layer: SceneLayer): void {
  scene.add(layer.node, settingsOf(layer));
  layer.remove();
}

/** Gives a scene another size, and keeps each layer at the same share of it. */
export function rescale(scene: Scene, [width, height]: Size): void {
  const [across, down] = [width / scene.width, height / scene.height];
  const evenly = Math.min(width, height) / Math.min(scene.width, scene.height);
  const factors = { x: across, y: down, width: across, height: down, cornerRadius: evenly };
  scene.set({ width, height });
  for (const layer of scene.layers) {
    for (const [name, factor] of Object.entries(factors)) {
      const keys = keyframesOf(layer)[name]?.keys.map((key) => ({ ...key, value: factor * +key.value }));
      const value = layer.params[name as keyof typeof factors];
      layer.set({ [name]: keys ? keyframes(keys) : value && factor * value });
    }
  }
  for (const text of new Set(scene.layers.map(({ node }) => originOf(node)))) {
    if (!(text instanceof TextSource)) continue;
    const { fontSize, strokeWidth } = text.params;
    text.set({ fontSize: Math.min(Math.max(evenly * fontSize, 1), 4096), strokeWidth: evenly * strokeWidth });
  }
}

/** The layers that show `node`, or that are its own if it is a scene. */
export function placesOf(
  node: GraphNode,
  cards: readonly GraphNode[],
): { scene: Scene; layer: SceneLayer }[] {
  const scenes = node instanceof Scene ? [node] : cards.filter((card) => card instanceof Scene);
  return scenes.flatMap((scene) =>
    scene.layers.filter((layer) => scene === node || layer.node === node).map((layer) => ({ scene, layer })),
  );
}
