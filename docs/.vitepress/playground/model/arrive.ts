import { FILTERS } from './examples.js';
import { readLink } from './link.js';
import { STARTER, trialOf, type Sketch } from './sketch.js';
import { bench } from './workbench.js';

type AskConsent = (sketch: Sketch) => Promise<Sketch | undefined>;

/** Opens what the address asks for. Failing that, the graph stays, or the last one or the starter is opened. */
export async function arrive(askConsent: AskConsent): Promise<void> {
  const { hash, search, pathname } = location;
  // The address would be out of date after the first edit.
  history.replaceState(history.state, '', pathname);
  if (!bench.history.at(0)) bench.playing.value = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  try {
    const shared = await readLink(hash);
    const asked = shared ? await askConsent(shared) : trialIn(search);
    if (asked) await bench.load(asked);
  } finally {
    if (!bench.shown.value && location.pathname === pathname) await reopen();
  }
}

function trialIn(search: string): Sketch | undefined {
  const name = new URLSearchParams(search).get('filter');
  if (name === null) return;
  if (FILTERS.has(name)) return trialOf(name);
  throw new Error(`There is no filter called “${name.slice(0, 60)}”. Look for it in the gallery.`);
}

async function reopen(): Promise<void> {
  // Coming back to the page is no request to start the camera.
  const last = bench.history.at(0);
  if (last && Object.values(last.assets).every(({ kind }) => kind !== 'camera')) return bench.travel(0);
  await bench.load(STARTER);
}
