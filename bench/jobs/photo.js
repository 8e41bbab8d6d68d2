import { capture, createContext, Display, Picture } from 'framepipe';
import { develop } from 'framepipe/filters';
import { developed, mapColors } from '../../test/support/photo-reference.js';
import { tiled } from '../pictures.js';
import { createCanvas, onGlCanvas } from '../stage.js';

const PHOTO = [6000, 4000];
const PREVIEW = [2048, 1365];

const POINTWISE = {
  contrast: 0.3,
  whites: 0.1,
  blacks: -0.1,
  vibrance: 0.3,
  blueLightness: -0.3,
  orangeHue: 0.2,
};
/** The reference has no neighbourhoods, so with these the picture can only be alike. */
const LOCAL = { highlights: -0.4, shadows: 0.4, clarity: 0.2 };

const exposureAt = (frame) => 0.3 + frame / 100;

/** A slider that moves each frame. With no settings, the preview is only copied. */
async function editor(name, photo, settings, minPsnr, options) {
  const canvas = createCanvas(PREVIEW);
  const context = createContext({ canvas, ...options });
  const source = await Picture.load(photo, { context, previewSize: PREVIEW[0] });
  const filter = settings && source.pipe(develop(settings));
  (filter ?? source).pipe(new Display(canvas));
  const preview = await capture(source, { preview: true });
  const expected = settings
    ? mapColors(preview, (color) => developed(color, { ...settings, exposure: exposureAt(0) }))
    : preview;
  function draw(frame) {
    if (filter) filter.set({ exposure: exposureAt(frame) });
    else source.invalidate();
    context.render();
  }
  return { name, minPsnr, expected, draw, ...onGlCanvas(canvas) };
}

async function setUp() {
  const photo = tiled(PHOTO);
  return {
    contenders: [
      await editor('Framepipe', photo, { ...POINTWISE, ...LOCAL }, 30),
      await editor('Framepipe, with no local adjustment', photo, POINTWISE, 45),
      await editor('One plain copy', photo, undefined, 45),
    ],
  };
}

export default [{ name: `A slider of develop, on a ${PREVIEW[0]}-pixel preview of a 24 MP photo`, setUp }];
