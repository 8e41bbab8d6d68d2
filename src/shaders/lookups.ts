// To an imported shader an image is a constant number, so that it can be passed to functions as a sampler can.
// The compiler inlines the choice between images away.
import type { ReadOptions, Recipe, Sampling } from '../core/index.js';

/** An image that a shader can read. */
export interface BoundImage {
  /** In the shader's text. */
  readonly name: string;
  readonly image: Recipe;
  readonly sampling?: Partial<Sampling>;
}

/** The built-in functions that take a sampler: their types, parameters after it, and results. Images have no mipmaps. */
const BUILT_INS = [
  ...['texture', 'texture2D', 'textureLod', 'texture2DLod', 'texture2DLodEXT'].flatMap((name) => [
    [name, 'vec4', 'vec2 p', 'host_read(image, p)'],
    [name, 'vec4', 'vec2 p, float level', 'host_read(image, p)'],
  ]),
  ['textureGrad', 'vec4', 'vec2 p, vec2 across, vec2 up', 'host_read(image, p)'],
  ['textureProj', 'vec4', 'vec3 p', 'host_read(image, p.xy / p.z)'],
  ['textureOffset', 'vec4', 'vec2 p, ivec2 offset', 'host_read(image, p + vec2(offset) / host_size(image))'],
  ['texture2DRect', 'vec4', 'vec2 p', 'host_read(image, p / host_size(image))'],
  ['textureSize', 'ivec2', 'int level', 'ivec2(host_size(image))'],
  ['texelFetch', 'vec4', 'ivec2 p, int level', 'host_fetch(image, (vec2(p) + 0.5) / host_size(image))'],
] as const;

export const readsThroughBuiltIns = (glsl: string): boolean => BUILT_INS.some(([name]) => calls(glsl, name));

const calls = (glsl: string, name: string): boolean => new RegExp(`\\b${name}\\s*\\(`).test(glsl);

/** Both kinds of read, if `glsl` needs both: interpolation would spoil the numbers that `texelFetch` is used for. */
export function readsOf(images: readonly BoundImage[], glsl: string): Record<string, ReadOptions> {
  const reads: Record<string, ReadOptions> = {};
  images.forEach(({ image, sampling }, index) => {
    const filter = sampling?.filter === 'nearest' ? 'nearest' : 'linear-float';
    reads[`host_read${index}`] = { image, reach: Infinity, sampling: { ...sampling, filter } };
    if (calls(glsl, 'texelFetch'))
      reads[`host_fetch${index}`] = { image, reach: Infinity, sampling: { filter: 'nearest' } };
  });
  return reads;
}

/**
 * Declares the images, and what `glsl` calls to read them. They come with straight alpha and y up. If `pointwise`,
 * each is only ever read at this pixel.
 */
export function lookupsFor(images: readonly BoundImage[], glsl: string, pointwise: boolean): string {
  const choice = (
    type: string,
    name: string,
    parameters: string,
    valueOf: (index: number) => string,
  ): string =>
    [
      `${type} ${name}(int image${parameters}) {`,
      ...images.slice(1).map((_, index) => `if (image == ${index + 1}) return ${valueOf(index + 1)};`),
      `return ${images.length ? valueOf(0) : `${type}(0.0)`};\n}`,
    ].join('\n');
  const reader = (name: string): string =>
    choice('vec4', name, ', vec2 p', (index) => {
      const stored = `${name}${index}${pointwise ? '' : '(vec2(p.x, 1.0 - p.y))'}`;
      return images[index]!.image.content === 'premultiplied' ? `host_straight(${stored})` : stored;
    });
  return [
    ...images.map(({ name }, index) => `const int ${name} = ${index};`),
    'vec4 host_straight(vec4 c) { return vec4(c.a > 0.0 ? c.rgb / c.a : c.rgb, c.a); }',
    choice('vec2', 'host_size', '', (index) => `host_size${index}`),
    reader('host_read'),
    calls(glsl, 'texelFetch') ? reader('host_fetch') : '',
    ...BUILT_INS.filter(([name]) => calls(glsl, name)).map(
      ([name, type, parameters, result]) => `${type} ${name}(int image, ${parameters}) { return ${result}; }`,
    ),
  ].join('\n');
}
