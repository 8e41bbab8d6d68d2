// iOS lets its silent switch mute Web Audio, though not a <video>, unless the page's audio session is for playback.
// That type also ends and refuses microphones, so it is asked for only while there is something to hear and no sign of one.

interface AudioSession {
  type: string;
}

const [players, microphones] = [/* @__PURE__ */ new Set<object>(), /* @__PURE__ */ new Set<object>()];
/** Whether the type is of our choosing. The page's own choice is left alone. */
let isOurs = false;

/** Keeps the silent switch from muting Web Audio, until the result is called. */
export function holdPlayback(): () => void {
  return hold(players);
}

/** Call before asking for a microphone or using one, and call the result once it has stopped. */
export function holdMicrophone(): () => void {
  return hold(microphones);
}

function hold(holders: Set<object>): () => void {
  const holder = {};
  holders.add(holder);
  void update();
  return () => void (holders.delete(holder) && update());
}

async function update(): Promise<void> {
  const session = (globalThis.navigator as { audioSession?: AudioSession } | undefined)?.audioSession;
  if (!session) return;
  const isWanted = (): boolean => players.size > 0 && !microphones.size;
  if (isOurs && !isWanted()) {
    isOurs = false;
    if (session.type === 'playback') session.type = 'auto';
  }
  if (!isWanted() || (await mayBeCapturing()) || !isWanted() || session.type !== 'auto') return;
  session.type = 'playback';
  isOurs = true;
}

/** The page may have opened a microphone that we know nothing of. */
async function mayBeCapturing(): Promise<boolean> {
  const permission = await navigator.permissions?.query({ name: 'microphone' }).catch(() => undefined);
  return permission?.state === 'granted';
}
