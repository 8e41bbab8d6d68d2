import { capture, Movie, MovieWriter, unlockAudio } from 'framepipe';
import { expect, test } from 'vitest';
import { edit } from '../../examples/edit.js';
import { audioOutput } from '../../src/media/sound/output.js';
import { peakOf } from '../support/beeps.js';
import { EDIT_FILES, EDIT_NUMBERS, meanDifference, topRowOf } from '../support/edit.js';
import { numberOf } from '../support/numbered.js';
import { click, ffmpeg, setUp } from '../support/page.js';
import { until } from '../support/waiting.js';

test('the edit in the manual exports the frames that its preview shows, and plays with sound', async () => {
  const { context } = setUp();
  const files = await Promise.all(Object.values(EDIT_FILES).map((args) => ffmpeg(...args)));
  const timeline = await edit(files, context);
  const written = await Movie.open(await timeline.pipe(new MovieWriter()).transcode(timeline), { context });
  expect([written.frameCount, written.hasAudio]).toEqual([78, true]);
  for await (const { index, time } of written.frames()) {
    await timeline.seek(time);
    const [exported, preview] = [await capture(written), await capture(timeline)];
    if (EDIT_NUMBERS[index] !== undefined) expect(numberOf(topRowOf(exported))).toBe(EDIT_NUMBERS[index]);
    expect(meanDifference(exported, preview), `frame ${index}`).toBeLessThan(2);
  }

  await click();
  unlockAudio();
  const analyser = new AnalyserNode(audioOutput());
  audioOutput()
    .createMediaStreamSource(new MediaStream([timeline.audioTrack]))
    .connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  timeline.loop = true;
  await timeline.play();
  await until(
    () => (analyser.getFloatTimeDomainData(samples), peakOf(samples) > 0.02 && timeline.index < 77),
  );
  timeline.pause();
});
