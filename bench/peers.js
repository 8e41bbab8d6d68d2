// Each peer in its fastest form: no antialiasing, depth, clearing or colour management, and no copy
// of the picture before the first effect where the library allows that.
import fx from 'glfx';
import { Rectangle, Sprite, Texture, WebGLRenderer as PixiRenderer } from 'pixi.js';
import { CanvasTexture, LinearFilter, LinearSRGBColorSpace, UnsignedByteType, WebGLRenderer } from 'three';
import { createCanvas, onGlCanvas } from './stage.js';

/** `makePass` gives the one pass to run, straight from the picture's texture to the screen. */
export function postprocessing(name, picture, makePass, minPsnr) {
  const { width, height } = picture;
  const canvas = createCanvas([width, height]);
  const renderer = new WebGLRenderer({ canvas, antialias: false, depth: false, stencil: false });
  renderer.outputColorSpace = LinearSRGBColorSpace;
  renderer.autoClear = false;
  const texture = Object.assign(new CanvasTexture(picture), {
    generateMipmaps: false,
    minFilter: LinearFilter,
  });
  const pass = makePass();
  pass.renderToScreen = true;
  pass.setSize(width, height);
  pass.initialize(renderer, true, UnsignedByteType);
  return {
    name,
    minPsnr,
    draw: () => pass.render(renderer, { texture, width, height }, null, 0),
    ...onGlCanvas(canvas),
  };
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

export async function pixi(name, picture, filters, minPsnr) {
  const { width, height } = picture;
  const canvas = createCanvas([width, height]);
  const renderer = new PixiRenderer();
  await renderer.init({ canvas, width, height, antialias: false, depth: false, clearBeforeRender: false });
  const sprite = new Sprite(Texture.from(picture, true));
  sprite.blendMode = 'none';
  sprite.filterArea = new Rectangle(0, 0, width, height);
  sprite.filters = filters;
  return { name, minPsnr, draw: () => renderer.render(sprite), ...onGlCanvas(canvas) };
}
