import { defineFilter, type FilterFactory, type ParamSpecs, type StageDefinition } from 'framepipe';

export const FIRST_SHADER = `// Ripples spread from the centre.
vec2 away = uv - center;
float wave = sin(60.0 * length(away) - 5.0 * time);
vec4 pixel = image(uv + 0.04 * amount * wave * away);
pixel.rgb += 0.1 * amount * wave * color.rgb;
return pixel;`;

const PARAMS = {
  amount: { type: 'number', default: 0.5, range: [0, 1] },
  center: { type: 'point', default: [0.5, 0.5] },
  color: { type: 'color', default: [1, 0.8, 0.4] },
} as const satisfies ParamSpecs;

/** The fields of a custom filter that are plain data. It reads its input freely only if its GLSL asks to. */
export function settingsOf(
  glsl: string,
): Pick<StageDefinition<typeof PARAMS>, 'params' | 'alpha' | 'inputs'> {
  const samples = /\bimage\s*\(/.test(glsl.replace(/\/\/.*|\/\*[^]*?\*\//g, ''));
  return { params: PARAMS, alpha: 'straight', inputs: { image: samples ? { reach: Infinity } : {} } };
}

/** The same as the `uniforms` below, for exported code. */
export const UNIFORMS_CODE = `({ amount, center, color }) => ({
    amount,
    center,
    color: [...color, 1].slice(0, 4),
    time: ({ time }) => time,
  })`;

export function customFilter(name: string, glsl: string): FilterFactory {
  return defineFilter({
    ...settingsOf(glsl),
    name,
    uniforms: ({ amount, center, color }) => ({
      amount,
      center,
      color: [...color, 1].slice(0, 4),
      time: ({ time }) => time,
    }),
    glsl,
  });
}
