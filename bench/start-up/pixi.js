import { ColorMatrixFilter, Sprite, Texture, WebGLRenderer } from 'pixi.js';

export default async function show(picture, canvas) {
  const renderer = new WebGLRenderer();
  await renderer.init({ canvas, width: canvas.width, height: canvas.height, antialias: false, depth: false });
  const filter = new ColorMatrixFilter();
  filter.sepia(false);
  renderer.render(new Sprite({ texture: Texture.from(picture), filters: [filter] }));
  return canvas;
}
