// Apart from movie-writer.test.ts, which also runs on the build, where the source cannot be spied on.
import { MovieWriter } from 'framepipe';
import { expect, test } from 'vitest';
import { PictureTrack } from '../../src/sinks/movie/picture-track.js';
import { expectError } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { numbered, numberOf, upTo } from '../support/numbered.js';
import { spyOn } from '../support/stubs.js';
import { decodeFrames, saved } from '../support/written.js';

test('a Blob stops short of the size at which it could not be made, and is whole', async () => {
  const source = (await setUp()).feed();
  const writer = source.pipe(new MovieWriter({ quality: 1, bFrames: false }));
  async function addTwenty(first) {
    for (const index of upTo(20)) {
      source.push(numbered(first + index));
      await writer.addFrame();
    }
  }
  await addTwenty(0);
  spyOn(PictureTrack.prototype, 'bytes', 'get').mockReturnValue(2e9 + 1);
  await expectError(() => addTwenty(20), 'TOO_LARGE', /2 GB/);
  const numbers = decodeFrames(await saved(await writer.finish())).map((frame) => numberOf(frame));
  expect(numbers.length).toBeGreaterThan(15);
  expect(numbers).toEqual(upTo(numbers.length));
});
