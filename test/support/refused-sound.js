import { unlockAudio } from 'framepipe';
import { click } from './page.js';
import { spyOn } from './stubs.js';

/** As before a page's first gesture: the output is suspended, and `resume()` never settles. */
export async function refuseSound() {
  const resume = spyOn(AudioContext.prototype, 'resume');
  await click();
  unlockAudio();
  const output = resume.mock.contexts[0];
  await output.suspend();
  resume.mockImplementation(() => new Promise(() => {}));
  return { output, allow: () => resume.mockRestore() };
}
