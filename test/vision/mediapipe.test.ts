import { Picture } from 'framepipe';
import { personModel, runModel } from 'framepipe/vision';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setUp } from '../support/page.js';
import { PORTRAITS, RUNTIME, SELFIE } from './portraits.js';

function modelWith(options) {
  const model = personModel({ runtime: RUNTIME, model: SELFIE, ...options });
  onTestFinished(() => model.dispose());
  return model;
}

async function expectToFindHopper(model) {
  const { context } = setUp();
  const runner = runModel(await Picture.load(PORTRAITS.hopper, { context }), model, { timeout: 100 });
  const { result } = await new Promise((resolve, reject) => runner.on('result', resolve).on('error', reject));
  const at = (x, y) =>
    result.data[Math.floor(y * result.height) * result.width + Math.floor(x * result.width)];
  expect([result.width, result.height]).toEqual([218, 256]);
  expect(Math.min(at(0.5, 0.35), at(0.5, 0.9))).toBeGreaterThan(0.9);
  expect(Math.max(at(0.05, 0.05), at(0.95, 0.2))).toBeLessThan(0.1);
}

test('it finds the person, in a worker', async () => {
  await expectToFindHopper(modelWith());
  expect(document.querySelector('iframe')).toBeNull();
});

test('with no workers it runs in a frame of its own, which can fetch nothing else', async () => {
  vi.stubGlobal('Worker', undefined);
  onTestFinished(() => void vi.unstubAllGlobals());
  const model = modelWith();
  await expectToFindHopper(model);
  expect(window.Vision).toBeUndefined();
  await expect(document.querySelector('iframe').contentWindow.fetch(SELFIE)).rejects.toThrow(
    'its own binary',
  );
  model.dispose();
  expect(document.querySelector('iframe')).toBeNull();
  await expect(model.load()).rejects.toMatchObject({ code: 'DISPOSED' });
});

const files = { bundle: `${RUNTIME}/vision_bundle.js`, loader: `${RUNTIME}/wasm/vision_wasm_internal.js` };

test.for([
  [
    'a missing package',
    { runtime: '/mediapipe/none' },
    'MISSING_DEPENDENCY',
    'npm install @mediapipe/tasks-vision',
  ],
  [
    'a missing binary',
    { runtime: { ...files, binary: '/mediapipe/none.wasm' } },
    'MISSING_DEPENDENCY',
    'runtime',
  ],
  ['a missing model', { model: '/mediapipe/none.tflite' }, 'LOAD_FAILED', 'none.tflite answered 404'],
  ['a wrong model', { model: PORTRAITS.hopper }, 'INVALID_MODEL', 'ImageSegmenter'],
])('%s has a coded error', async ([, options, code, words]) => {
  await expect(modelWith(options).load()).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});
