import { capture, defineFilter, keyframes, TextSource } from 'framepipe';
import { expect, onTestFinished, test } from 'vitest';
import { colorFont } from '../support/color-font.js';
import { pixelAt } from '../support/images.js';
import { setUp } from '../support/page.js';
import { checkText } from '../support/text-checks.js';

checkText(setUp);

test("a capture waits for the page's own font", async () => {
  const font = new FontFace(
    'Party Time 2',
    `url(${URL.createObjectURL(new Blob([colorFont('a', [0, 128, 255])]))})`,
  );
  document.fonts.add(font);
  onTestFinished(() => document.fonts.delete(font));
  const text = new TextSource({ context: setUp().context, text: 'a', fontFamily: 'Party Time 2' });
  expect(pixelAt(await capture(text), 24, 30)).toEqual([0, 128, 255, 255]);
});

test('a capture of a frame that is still on its way has the keyframes of that frame', async () => {
  const grey = defineFilter({
    name: 'grey',
    params: { level: { type: 'number', default: 0 } },
    glsl: 'return vec3(level);',
  });
  const source = setUp().feed();
  const filter = source.pipe(grey({ level: keyframes([0, 1].map((time) => ({ time, value: time }))) }));
  const frame = new VideoFrame(new Uint8Array(6), {
    format: 'I420',
    codedWidth: 2,
    codedHeight: 2,
    timestamp: 4e5,
  });
  source.push(frame);
  frame.close();
  expect((await capture(filter)).data[0]).toBe(102);
});
