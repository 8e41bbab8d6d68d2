// Where each filter visibly does its job. The gallery, the reference and the tests all draw from here.
import type { FilterFactory, Preset, PresetLink, PresetNode } from 'framepipe';
import * as filters from 'framepipe/filters';

/** `input` is the picture being filtered. The others are made to suit the filters that name them. */
export type ExampleAsset = 'input' | 'top' | 'disc' | 'tiles' | 'discs' | 'seeds' | 'warm';

interface Example {
  readonly params?: Readonly<Record<string, unknown>>;
  /** An asset, or a filter at its own example. Those left out are `input`. */
  readonly inputs?: readonly (ExampleAsset | { readonly filter: string })[];
}

export const FILTERS = new Map(
  Object.entries(filters).filter((entry) => 'definition' in entry[1]) as [string, FilterFactory][],
);

const GREENISH = { colorToReplace: [0.3, 0.7, 0.3], thresholdSensitivity: 0.15 };
const WIDE = { radius: 4 };
const WIDESCREEN = { outputSize: [480, 270] };
const MANY_CORNERS = { threshold: 0.05 };
const PINK = [1, 0.2, 0.6];

/** Only for filters whose defaults do little or nothing. */
const PARAMS: Readonly<Record<string, Example['params']>> = {
  bloom: { threshold: 0.6, grow: false },
  brightness: { brightness: 0.2 },
  chromaKey: GREENISH,
  chromaKeyBlend: GREENISH,
  closing: WIDE,
  colorMatrix: {
    colorMatrix: [
      [0.2, 0.8, 0, 0],
      [0, 0.2, 0.8, 0],
      [0.8, 0, 0.2, 0],
      [0, 0, 0, 1],
    ],
  },
  contrast: { contrast: 1.8 },
  convolution3x3: {
    convolutionKernel: [
      [-1, -1, -1],
      [-1, 9, -1],
      [-1, -1, -1],
    ],
  },
  crop: { cropRegion: [0.2, 0.2, 0.6, 0.6] },
  crosshairGenerator: {
    points: Array.from({ length: 40 }, (_, index) => [((index * 618) % 1000) / 1000, (index + 0.5) / 40]),
    crosshairWidth: 17,
    color: PINK,
    ...WIDESCREEN,
  },
  cutout: { low: 0.3, high: 0.7 },
  develop: { exposure: 0.3, temperature: 0.2, highlights: -0.6, shadows: 0.6, clarity: 0.4, vibrance: 0.4 },
  dilation: WIDE,
  erosion: WIDE,
  exposure: { exposure: 0.7 },
  gamma: { gamma: 1.8 },
  gaussianBlur: { blurRadiusInPixels: 4 },
  gaussianBlurPosition: { blurSize: 2, blurRadius: 0.3 },
  glow: { color: PINK },
  greenScreen: { keyColor: [0.3, 0.7, 0.3] },
  harrisCornerDetection: MANY_CORNERS,
  highlightShadow: { shadows: 0.8, highlights: 0.3 },
  highlightShadowTint: { shadowTintIntensity: 0.3, highlightTintIntensity: 0.2 },
  histogramGenerator: WIDESCREEN,
  houghTransformLineDetector: { lineDetectionThreshold: 0.04 },
  hsb: { rotateHue: 60, adjustSaturation: 1.3 },
  iosBlur: { blurRadiusInPixels: 3 },
  kuwahara: { radius: 6 },
  lanczosResampling: { outputSize: [160, 90] },
  levels: { min: [0.1, 0.1, 0.05], gamma: [1.4, 1.2, 1], max: [0.9, 0.9, 0.95] },
  lineGenerator: {
    lines: [
      [0.3, -0.2],
      [-1.5, 0.1],
      [100000, 0.5],
    ],
    lineWidth: 3,
    color: PINK,
    ...WIDESCREEN,
  },
  lumaKey: { threshold: 0.35 },
  lut: { table: { asset: 'warm' } },
  nobleCornerDetection: MANY_CORNERS,
  opacity: { opacity: 0.5 },
  opening: WIDE,
  outline: { width: 8, color: PINK },
  pad: { top: 10, right: 20, bottom: 30, left: 20, color: PINK },
  posterize: { colorLevels: 4 },
  resize: { width: 160 },
  rgb: { red: 1.2, green: 0.9, blue: 0.6 },
  rgbClosing: WIDE,
  rgbDilation: WIDE,
  rgbErosion: WIDE,
  rgbOpening: WIDE,
  rotate: { angle: 20 },
  roundedCorners: { radius: 70 },
  saturation: { saturation: 1.8 },
  sharpen: { sharpness: 1 },
  shiTomasiFeatureDetection: MANY_CORNERS,
  skinTone: { skinToneAdjust: -0.3 },
  solidColorGenerator: WIDESCREEN,
  straighten: { angle: 8 },
  thresholdedNonMaximumSuppression: { threshold: 0.5 },
  toneCurve: {
    rgbCompositeControlPoints: [
      [0, 0],
      [0.25, 0.15],
      [0.75, 0.85],
      [1, 1],
    ],
  },
  transform: { affineTransform: [0.75, 0.27, -0.27, 0.75, 0.1, -0.05] },
  unsharpMask: { intensity: 2.5 },
  vibrance: { vibrance: 0.8 },
  whiteBalance: { temperature: 7500, tint: 40 },
};

const INPUTS: Readonly<Record<string, Example['inputs']>> = {
  backgroundBlur: ['input', 'disc'],
  cutout: ['input', 'disc'],
  directionalNonMaximumSuppression: [{ filter: 'directionalSobelEdgeDetection' }],
  histogramGenerator: [{ filter: 'histogram' }],
  jfaVoronoi: ['seeds'],
  lookup: ['input', 'tiles'],
  mask: ['input', 'disc'],
  mosaic: ['discs'],
  parallelCoordinateLineTransform: [{ filter: 'cannyEdgeDetection' }],
  refineMask: ['input', 'disc'],
  replaceBackground: ['input', 'disc', { filter: 'radialGradient' }],
  throughMask: ['input', { filter: 'grayscale' }, { filter: 'radialGradient' }],
  voronoiConsumer: ['input', { filter: 'jfaVoronoi' }],
  weakPixelInclusion: [{ filter: 'directionalNonMaximumSuppression' }],
};

/** These draw lone pixels, which a small picture must enlarge to show. */
export const DOTTED = new Set([
  'harrisCornerDetection',
  'houghTransformLineDetector',
  'nobleCornerDetection',
  'shiTomasiFeatureDetection',
]);

function inputCountOf({ definition }: FilterFactory): number {
  return 'build' in definition ? (definition.inputCount ?? 1) : Object.keys(definition.inputs ?? [0]).length;
}

/**
 * A preset whose output is the filter called `name`, with work to do. Its assets are `ExampleAsset`s, but for the inputs
 * that `given` has a name for.
 */
export function exampleOf(name: string, given: readonly (string | undefined)[] = []): Preset {
  const nodes: PresetNode[] = [];
  function add(filter: string): PresetLink {
    const feeds = INPUTS[filter] ?? (filter.endsWith('Blend') ? (['input', 'top'] as const) : []);
    const inputs = Array.from({ length: inputCountOf(FILTERS.get(filter)!) }, (_, index) => {
      const feed = (filter === name && given[index]) || (feeds[index] ?? 'input');
      return typeof feed === 'string' ? { asset: feed } : add(feed.filter);
    });
    return { node: nodes.push({ filter, params: PARAMS[filter] ?? {}, inputs }) - 1 };
  }
  return { version: 1, outputs: [add(name)], nodes };
}

/** The names of the assets that a preset reads, as inputs, layers, parameters or outputs. */
export function assetsOf({ nodes, outputs }: Preset): string[] {
  const values = nodes.flatMap(({ inputs = [], layers = [], params = {} }) => [
    ...inputs,
    ...layers.flatMap((layer) => [layer.source, ...Object.values(layer.params ?? {})]),
    ...Object.values(params),
  ]);
  const names = [...values, ...outputs].map((value) => (value as { asset?: string } | null)?.asset);
  return [...new Set(names)].filter((name) => name !== undefined);
}
