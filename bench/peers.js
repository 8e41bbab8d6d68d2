// Each peer in its fastest form: no antialiasing, depth, clearing or colour management, and where the library
// allows it, no copy of the picture before the first effect and no interpolation of whole pixels.
import { WebGLFilterBackend } from 'fabric';
import fx from 'glfx';
import { Rectangle, Sprite, Texture, TexturePool, WebGLRenderer as PixiRenderer } from 'pixi.js';
import { BlendFunction, EffectPass } from 'postprocessing';
import {
  Camera,
  CanvasTexture,
  LinearFilter,
  LinearSRGBColorSpace,
  NearestFilter,
  UnsignedByteType,
  WebGLRenderer,
} from 'three';
import { upsideDown } from './pictures.js';
import { createCanvas, onGlCanvas, pixelsOf } from './stage.js';

/** Runs one pass, straight from the picture's texture to the screen. */
export function postprocessing(name, picture, pass, minPsnr, filter = LinearFilter) {
  const { width, height } = picture;
  const canvas = createCanvas([width, height]);
  const renderer = new WebGLRenderer({ canvas, antialias: false, depth: false, stencil: false });
  renderer.outputColorSpace = LinearSRGBColorSpace;
  renderer.autoClear = false;
  const texture = Object.assign(new CanvasTexture(picture), {
    generateMipmaps: false,
    minFilter: filter,
    magFilter: filter,
  });
  pass.renderToScreen = true;
  pass.setSize(width, height);
  pass.initialize(renderer, true, UnsignedByteType);
  return {
    name,
    minPsnr,
    canvas,
    draw: () => pass.render(renderer, { texture, width, height }, null, 0),
    ...onGlCanvas(canvas),
  };
}

/** Effects that each replace the picture, with no blend and no change of colour space. */
export function effectPass(name, picture, effects, minPsnr) {
  for (const effect of effects) {
    effect.inputColorSpace = null;
    effect.blendMode.blendFunction = BlendFunction.SRC;
  }
  return postprocessing(name, picture, new EffectPass(new Camera(), ...effects), minPsnr, NearestFilter);
}

export function glfx(name, picture, applyFilters, minPsnr) {
  const canvas = fx.canvas();
  // Without these it works in float textures, which are slower.
  const { gl } = canvas._;
  const getExtension = gl.getExtension.bind(gl);
  gl.getExtension = (extension) => (extension.includes('float') ? null : getExtension(extension));
  const texture = canvas.texture(picture);
  return {
    name,
    minPsnr,
    draw: () => applyFilters(canvas.draw(texture)).update(),
    ...onGlCanvas(canvas, gl),
  };
}

/** `scaleMode` is how filters read their inputs. It holds for the whole page. */
export async function pixiRenderer(canvas, { scaleMode, ...options }) {
  const { width, height } = canvas;
  TexturePool.textureOptions.scaleMode = scaleMode;
  const renderer = new PixiRenderer();
  await renderer.init({
    canvas,
    width,
    height,
    antialias: false,
    depth: false,
    clearBeforeRender: false,
    ...options,
  });
  return renderer;
}

/** Options for the filters that cannot do with the nearest pixel. */
export const BETWEEN_PIXELS = { scaleMode: 'linear' };

export async function pixi(
  name,
  picture,
  filters,
  minPsnr,
  { scaleMode = 'nearest', backgroundAlpha = 1 } = {},
) {
  const { width, height } = picture;
  const canvas = createCanvas([width, height]);
  const renderer = await pixiRenderer(canvas, { scaleMode, backgroundAlpha });
  const sprite = new Sprite(Texture.from(picture, true));
  sprite.texture.source.scaleMode = scaleMode;
  sprite.blendMode = 'none';
  sprite.filterArea = new Rectangle(0, 0, width, height);
  sprite.filters = filters;
  return { name, minPsnr, canvas, draw: () => renderer.render(sprite), ...onGlCanvas(canvas) };
}

/** The picture stays on the GPU, and the result is not turned upright onto the 2D canvas that fabric would show. */
export function fabric(name, picture, filters, minPsnr) {
  const { width, height } = picture;
  const backend = new WebGLFilterBackend({ tileSize: Math.max(width, height) });
  Object.assign(backend.canvas, { width, height });
  backend.copyGLTo2D = () => {};
  const target = createCanvas([width, height]);
  return {
    name,
    minPsnr,
    draw: () => backend.applyFilters(filters, picture, width, height, target, 'picture'),
    ...onGlCanvas(backend.canvas, backend.gl),
    pixels: () => upsideDown(pixelsOf(backend.canvas)),
  };
}

/** `settings` are the 2D context's, such as `filter`. It works in main memory, which is faster where there is no GPU. */
export function canvas2D(name, picture, settings, minPsnr, size = [picture.width, picture.height]) {
  const canvas = createCanvas(size);
  const context = Object.assign(canvas.getContext('2d', { willReadFrequently: true }), settings);
  const source = createCanvas([picture.width, picture.height]);
  source.getContext('2d', { willReadFrequently: true }).drawImage(picture, 0, 0);
  return {
    name,
    minPsnr,
    canvas,
    draw() {
      context.clearRect(0, 0, ...size);
      context.drawImage(source, 0, 0, ...size);
    },
    finish: () => context.getImageData(0, 0, 1, 1),
    pixels: () => pixelsOf(canvas),
  };
}
