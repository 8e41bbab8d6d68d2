// The graph of the processor's tests, which the page and the worker both import.
import { Picture } from 'framepipe';
import { backgroundBlur, replaceBackground } from 'framepipe/filters';
import { personMask, personModel } from 'framepipe/vision';
import { flat } from '../support/images.js';
import { KEY } from './edge-error.js';
import { RUNTIME, SELFIE } from './portraits.js';

export const selfie = personModel({ runtime: RUNTIME, model: SELFIE });

export async function buildEffects(camera, model = selfie) {
  // A busy machine's masks are seconds late.
  const mask = personMask(camera, model, { maxAge: 600, timeout: 100 });
  const [blur, replace] = [backgroundBlur(), replaceBackground({ lightWrap: 0 })];
  for (const effect of [blur, replace]) mask.pipe(camera.pipe(effect));
  (await Picture.load(flat(16, 9, KEY), { context: camera.context })).pipe(replace);
  return (effect) => ({ none: camera, blur, replace })[effect];
}
