// A shader of each imported kind, beside the very same text in a plain WebGL program.
import { createContext, Display, Picture } from 'framepipe';
import { fromGlTransition, fromIsf, fromShadertoy } from 'framepipe/shaders';
import transitions from 'gl-transitions';
import { mirror } from '../../test/support/images.js';
import {
  isfShaders,
  plainProgram,
  shadertoyShaders,
  transitionShaders,
} from '../../test/support/plain-webgl.js';
import { createCanvas, HD, onGlCanvas, testPicture } from '../stage.js';

const SAME = 45;

const RIPPLE = `void mainImage(out vec4 color, in vec2 p) {
  vec2 uv = p / iResolution.xy;
  float wave = 0.0;
  for (int i = 1; i <= 4; i++) wave += sin(length(uv - 0.2 * float(i)) * 40.0 - iTime * float(i));
  color = texture(iChannel0, uv + 0.004 * wave) * (1.0 + 0.05 * wave);
}`;

const SPLIT = `/*{ "INPUTS": [{ "NAME": "inputImage", "TYPE": "image" }] }*/
void main() {
  vec2 away = (isf_FragNormCoord - 0.5) * 0.02 * TIME;
  gl_FragColor = IMG_THIS_PIXEL(inputImage);
  gl_FragColor.r = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + away).r;
  gl_FragColor.b = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord - away).b;
}`;

function transition(name, [width, height]) {
  const entry = transitions.find((each) => each.name === name);
  const own = Object.entries(entry.paramsTypes).map(([key, type]) => [key, [type, entry.defaultParams[key]]]);
  return {
    factory: fromGlTransition(entry),
    shaders: transitionShaders(entry.glsl),
    samplers: ['_from', '_to'],
    moving: ['progress', 'progress'],
    uniforms: { ratio: ['float', width / height], ...Object.fromEntries(own) },
  };
}

/** `moving` is what changes in each frame: as a parameter, and as a uniform. */
const SHADERS = {
  'the GL Transition fade': (size) => transition('fade', size),
  'the GL Transition cube': (size) => transition('cube', size),
  'a Shadertoy ripple': (size) => ({
    factory: fromShadertoy(RIPPLE),
    shaders: shadertoyShaders(RIPPLE),
    samplers: ['iChannel0'],
    moving: ['time', 'iTime'],
    uniforms: { iResolution: ['vec3', [...size, 1]] },
  }),
  'an ISF colour split': () => ({
    factory: fromIsf(SPLIT),
    shaders: isfShaders(SPLIT, 'uniform sampler2D inputImage;'),
    samplers: ['inputImage'],
    moving: ['time', 'TIME'],
    uniforms: {},
  }),
};

const valueAt = (frame) => 0.4 + frame / 1000;

function job([name, describe], size) {
  const [width, height] = size;
  async function setUp() {
    const { factory, shaders, samplers, moving, uniforms } = describe(size);
    const { pixels } = testPicture(size);
    const images = [pixels, mirror(pixels)].slice(0, samplers.length);
    const [ours, theirs] = [createCanvas(size), createCanvas(size)];

    const context = createContext({ canvas: ours });
    const filter = factory();
    for (const image of images) (await Picture.load(image, { context })).pipe(filter);
    filter.pipe(new Display(ours));

    const gl = theirs.getContext('webgl2', { antialias: false, depth: false });
    const program = plainProgram(
      gl,
      shaders,
      Object.fromEntries(samplers.map((each, index) => [each, images[index]])),
    );
    const plain = {
      name: 'Plain WebGL',
      draw: (frame) => program({ width, height }, { ...uniforms, [moving[1]]: ['float', valueAt(frame)] }),
      finish: onGlCanvas(theirs).finish,
    };
    plain.draw(0);
    const draw = (frame) => (filter.set({ [moving[0]]: valueAt(frame) }), context.render());
    return {
      expected: onGlCanvas(theirs).pixels(),
      contenders: [{ name: 'Framepipe', minPsnr: SAME, draw, ...onGlCanvas(ours) }, plain],
    };
  }
  return { name: `Imported: ${name}, ${size.join('×')}`, frames: width > HD[0] ? 3 : undefined, setUp };
}

export default [[321, 181], HD, [3840, 2160]].flatMap((size) =>
  Object.entries(SHADERS).map((shader) => job(shader, size)),
);
