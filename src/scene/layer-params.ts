import { CENTRE, FITS, type Fit, type Point, type Rect } from '../base/geometry.js';
import type { GraphNode } from '../core/index.js';
import type { Params, ParamSpecs } from '../base/params.js';
import type { BlendMode } from '../filters/blend/modes.js';
import { checkBlendMode, type RawBlend } from './blending.js';
import { Mesh, type MeshData } from './mesh.js';
import { MATRIX, NODE } from './specs.js';

const FAR = 1e6;

export const LAYER_PARAMS = {
  x: { type: 'number', default: 0, limits: [-FAR, FAR] },
  y: { type: 'number', default: 0, limits: [-FAR, FAR] },
  width: { type: 'number', default: undefined, limits: [0, FAR] },
  height: { type: 'number', default: undefined, limits: [0, FAR] },
  anchor: { type: 'point', default: [0, 0] },
  rotation: { type: 'number', default: 0 },
  fit: { type: 'choice', options: FITS, default: 'fill' },
  align: { type: 'point', default: CENTRE },
  clip: { type: 'boolean', default: true },
  cornerRadius: { type: 'number', default: 0, limits: [0, Infinity] },
  crop: { type: 'rect', default: undefined },
  flipX: { type: 'boolean', default: false },
  flipY: { type: 'boolean', default: false },
  scaleFilter: {
    type: 'choice',
    options: ['auto', 'nearest', 'linear', 'bicubic', 'lanczos', 'area'],
    default: 'auto',
  },
  mask: NODE,
  maskChannel: { type: 'choice', options: ['alpha', 'luminance'], default: 'alpha' },
  opacity: { type: 'number', default: 1, limits: [0, 1] },
  alphaCutoff: { type: 'number', default: 0, limits: [0, 1] },
  blendMode: {
    type: 'custom',
    default: 'normal',
    expected: "one of CSS's blend modes, such as 'color-dodge', or 'add', 'subtract' or { color, alpha }",
    check: checkBlendMode,
  },
  visible: { type: 'boolean', default: true },
  order: { type: 'number', default: 0 },
  required: { type: 'boolean', default: false },
  matrix: MATRIX,
  mesh: {
    type: 'custom',
    default: undefined,
    expected: 'a Mesh',
    check: (value: unknown) => (value instanceof Mesh ? value : new Mesh(value as MeshData)),
  },
  wrap: { type: 'choice', options: ['clamp', 'repeat'], default: 'clamp' },
} as const satisfies ParamSpecs;

/** A layer's {@link LayerOptions}, with every default filled in. */
export type LayerParams = Params<typeof LAYER_PARAMS>;

/** A layer's settings, for {@link Scene.add} and {@link SceneLayer.set}. */
export interface LayerOptions {
  /** Where the anchor lies, in the scene's pixels. Fractions are allowed. */
  x?: number;
  /** The same, downwards. */
  y?: number;
  /** The box's. A side that is left out follows the picture's shape, and both default to its size. */
  width?: number;
  /** The box's. */
  height?: number;
  /** The point of the box, in 0…1, that lies at `x`, `y` and about which it turns. Default the top left. */
  anchor?: Point;
  /** Degrees, clockwise. Edges are antialiased. */
  rotation?: number;
  /** How the picture sits in the box. Default `fill`. */
  fit?: Fit;
  /** Where it lies if it does not match the box. Default the centre. */
  align?: Point;
  /** Whether what overflows the box is cut off. Default true. */
  clip?: boolean;
  /** In the scene's pixels. */
  cornerRadius?: number;
  /** The part of the source to show, in its full-size pixels. */
  crop?: Rect;
  /** Swaps left and right. */
  flipX?: boolean;
  /** Swaps top and bottom. */
  flipY?: boolean;
  /**
   * Default `auto`, which is bilinear, as `linear` is. `bicubic` is Catmull-Rom. In depth, `nearest` and `linear`
   * read the picture as it is, and the others use mipmaps, in 8 bits.
   */
  scaleFilter?: LayerParams['scaleFilter'];
  /** A node that is stretched over the cropped picture, and multiplies it. */
  mask?: GraphNode;
  /** What to read of the mask. Default `alpha`. */
  maskChannel?: LayerParams['maskChannel'];
  /** Default 1. */
  opacity?: number;
  /** Discards the pixels whose alpha, after the mask and before `opacity`, is under this. */
  alphaCutoff?: number;
  /** Default `normal`. */
  blendMode?: BlendMode | RawBlend;
  /** A hidden layer draws nothing, and neither do its filters. Default true. */
  visible?: boolean;
  /** The greater lies in front. Equal ones lie as they were added. */
  order?: number;
  /** The scene has no picture while this layer has none. For a layer that hides something. */
  required?: boolean;
  /** A model matrix. With it or a mesh the layer lies in depth, and `x` to `cornerRadius` do not apply. */
  matrix?: ArrayLike<number>;
  /** Defaults to a unit square about the origin, facing +z. */
  mesh?: Mesh | MeshData;
  /** What a mesh's texture coordinates find outside 0…1. Default `clamp`. */
  wrap?: LayerParams['wrap'];
}

export function liesInDepth({ matrix, mesh }: LayerParams): boolean {
  return !!(matrix ?? mesh);
}
