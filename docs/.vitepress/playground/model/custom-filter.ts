import { defineFilter, type FilterFactory, type ParamSpecs, type StageDefinition } from 'framepipe';
import { fromGlTransition, fromIsf, fromShadertoy } from 'framepipe/shaders';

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

const withoutComments = (glsl: string): string => glsl.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, '');

export type ShaderKind = 'own' | 'transition' | 'shadertoy' | 'isf';

/** An ISF file may wrap either of the other two, so its header decides first. */
export function shaderKindOf(glsl: string): ShaderKind {
  const code = withoutComments(glsl);
  if (/\/\*\s*\{\s*["}]/.test(glsl) || /\b(isf_FragNormCoord|RENDERSIZE|IMG_\w*PIXEL)\b/.test(code))
    return 'isf';
  if (/\bmain(Image|Sound|Cubemap)\b/.test(code)) return 'shadertoy';
  return /\bvec4\s+transition\s*\(/.test(code) ? 'transition' : 'own';
}

/** Whether its picture changes from frame to frame, even on a still. */
export function isAnimated(glsl: string): boolean {
  if (shaderKindOf(glsl) === 'own') return /\btime\b/.test(withoutComments(glsl));
  return /\b(i(Global|Channel)?Time|iFrame|iDate|TIME|FRAMEINDEX|DATE|PERSISTENT)/.test(glsl);
}

/** The fields of a custom filter that are plain data. It reads its input freely only if its GLSL asks to. */
export function settingsOf(
  glsl: string,
): Pick<StageDefinition<typeof PARAMS>, 'params' | 'alpha' | 'inputs'> {
  const samples = /\bimage\s*\(/.test(withoutComments(glsl));
  return { params: PARAMS, alpha: 'straight', inputs: { image: samples ? { reach: Infinity } : {} } };
}

/** The same as the `uniforms` below, for exported code. */
export const UNIFORMS_CODE = `({ amount, center, color }) => ({
    amount,
    center,
    color: [...color, 1].slice(0, 4),
    time: ({ time }) => time,
  })`;

/** The text that each definition was made from. */
export const SHADER_TEXTS = new WeakMap<object, string>();

const MAKERS: Record<ShaderKind, (name: string, glsl: string) => FilterFactory> = {
  own: ownFilter,
  transition: (name, glsl) => fromGlTransition({ name, glsl }),
  shadertoy: (name, glsl) => fromShadertoy(glsl, { name }),
  isf: (name, glsl) => fromIsf(glsl, { name }),
};

export function customFilter(name: string, glsl: string): FilterFactory {
  const factory = MAKERS[shaderKindOf(glsl)](name, glsl);
  SHADER_TEXTS.set(factory.definition, glsl);
  return factory;
}

function ownFilter(name: string, glsl: string): FilterFactory {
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
