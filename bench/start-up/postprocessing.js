import { EffectPass, SepiaEffect } from 'postprocessing';
import { Camera, CanvasTexture, LinearSRGBColorSpace, UnsignedByteType, WebGLRenderer } from 'three';

export default function show(picture, canvas) {
  const renderer = new WebGLRenderer({ canvas, antialias: false, depth: false, stencil: false });
  renderer.outputColorSpace = LinearSRGBColorSpace;
  const pass = Object.assign(new EffectPass(new Camera(), new SepiaEffect()), { renderToScreen: true });
  pass.initialize(renderer, true, UnsignedByteType);
  pass.render(
    renderer,
    { texture: Object.assign(new CanvasTexture(picture), { generateMipmaps: false }) },
    null,
    0,
  );
  return canvas;
}
