import { test } from 'vitest';
import { sweepBlur, SWEPT } from '../support/blur-sweep.js';
import { setUp, toImageData } from '../support/page.js';

test.for(Object.keys(SWEPT))("the blur of %s is within 45 dB on the browser's GL too", async (name) => {
  const image = SWEPT[name]();
  await sweepBlur(await setUp().picture(toImageData(image)), image);
});
