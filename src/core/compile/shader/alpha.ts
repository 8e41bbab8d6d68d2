import type { Content, Stage } from '../../recipe/recipe.js';

// Every value between stages is premultiplied. These wrap the stages that want it otherwise.

// Colour above alpha is a glow in 8 bits, and is kept from the stage. In floats it is just a bright colour.
const straighten = (float: boolean): string => `vec4 fp_straight(vec4 c) {
  return vec4(${float ? 'c.rgb' : 'min(c.rgb, c.a)'} * (c.a > 0.0 ? 1.0 / c.a : 0.0), c.a);
}`;

const restore = (float: boolean): string => `vec4 fp_restore(vec4 result, vec4 source) {
  vec3 glow = ${float ? 'source.a > 0.0 ? vec3(0.0) : source.rgb' : 'max(source.rgb - source.a, 0.0)'};
  return vec4(result.rgb * result.a + glow * (source.a > 0.0 ? result.a / source.a : 1.0), result.a);
}`;

export function storesBytes({ format }: Stage, float: boolean): boolean {
  return format ? format.startsWith('rgba8') : !float;
}

/** Writes the conversions around a stage, and leaves out each one that would change nothing. */
export class AlphaRules {
  constructor(
    private readonly float: boolean,
    private readonly include: (helper: string) => void,
  ) {}

  /** What `stage` is shown of a stored value. */
  argument({ alpha }: Stage, content: Content, value: string): string {
    if (content !== 'premultiplied' || alpha === 'premultiplied' || alpha === 'data') return value;
    this.include(straighten(this.float));
    return `fp_straight(${value})`;
  }

  /** The stored value for what `stage` returned. `source` is the value of its first input. */
  result(stage: Stage, returned: string, source: string | undefined, clampedByTarget: boolean): string {
    const { alpha, content, reads } = stage;
    const clamp = (value: string, last = true): string =>
      last && clampedByTarget ? value : this.clamp(stage, value);
    const vector = alpha === 'kept' ? `vec4(${returned}, ${source ? `${source}.a` : '1.0'})` : returned;
    if (content === 'opaque') return `vec4(${clamp(vector)}.rgb, 1.0)`;
    if (content === 'data' || alpha === 'premultiplied') return clamp(vector);
    this.include(restore(this.float));
    const glowing = reads[0]?.recipe.content === 'premultiplied';
    const restored = `fp_restore(${clamp(vector, false)}, ${glowing ? source : 'vec4(0.0)'})`;
    return glowing ? clamp(restored) : restored;
  }

  /** Does what storing the value would do, so that fusion changes nothing but rounding. */
  private clamp(stage: Stage, value: string): string {
    if (storesBytes(stage, this.float)) return `clamp(${value}, 0.0, 1.0)`;
    if (stage.content !== 'premultiplied' || !this.float) return value;
    this.include('vec4 fp_clampAlpha(vec4 c) { return vec4(c.rgb, clamp(c.a, 0.0, 1.0)); }');
    return `fp_clampAlpha(${value})`;
  }
}
