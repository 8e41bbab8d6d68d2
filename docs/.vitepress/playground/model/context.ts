import { sharedContext } from 'framepipe';
import { ref } from 'vue';
import { showError } from '../../theme/notices.js';

/** True while the browser has taken the WebGL context away. */
export const isLost = ref(false);

let isWatched = false;

/** Starts to follow the shared context, which it makes if there is none. That lasts for the whole visit. */
export function watchContext(): void {
  if (isWatched) return;
  sharedContext()
    .on('error', showError)
    .on('lost', () => (isLost.value = true))
    .on('restored', () => (isLost.value = false));
  isWatched = true;
}
