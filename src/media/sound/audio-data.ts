import { isWebKitGtk } from '../webkit-gtk.js';

/** Whether an `AudioData` may be read. In WebKitGTK trying it crashes the page. */
export function readsAudioData(): boolean {
  return !isWebKitGtk();
}
