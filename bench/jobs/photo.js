import { capture, createContext, Display, Picture } from 'framepipe';
import { develop } from 'framepipe/filters';
import { developed, mapColors } from '../../test/support/photo-reference.js';
import { tiled } from '../pictures.js';
import { createCanvas, onGlCanvas } from '../stage.js';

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

/** A slider that moves each frame, or with `isLive` a picture that does. With no settings, the preview is only copied. */
async function editor(name, { photo, size, isLive }, settings, minPsnr) {
  const canvas = createCanvas(size);
  const context = createContext({ canvas });
  const source = await Picture.load(photo, { context, previewSize: size[0] });
  const filter = settings && source.pipe(develop(settings));
  (filter ?? source).pipe(new Display(canvas));
  const preview = await capture(source, { preview: true });
  const expected = settings
    ? mapColors(preview, (color) => developed(color, { ...settings, exposure: exposureAt(0) }))
    : preview;
  function draw(frame) {
    filter?.set({ exposure: exposureAt(frame) });
    if (isLive || !filter) source.invalidate();
    context.render();
  }
  return { name, minPsnr, expected, draw, ...onGlCanvas(canvas) };
}

function job(name, fullSize, size, isLive) {
  async function setUp() {
    const subject = { photo: tiled(fullSize), size, isLive };
    return {
      contenders: [
        await editor('One plain copy', subject, undefined, 45),
        await editor('Framepipe', subject, { ...POINTWISE, ...LOCAL }, 30),
        await editor('Framepipe, with no local adjustment', subject, POINTWISE, 45),
      ],
    };
  }
  return { name, setUp };
}

export default [
  job('A slider of develop, on a 2048-pixel preview of a 24 MP photo', [6000, 4000], [2048, 1365]),
  job('A slider of develop, on a 600-pixel preview of a 3 MP photo', [2100, 1400], [600, 400]),
  job('Live video through develop, 1280×720', [1280, 720], [1280, 720], true),
];
