import { captureBlob, createContext, Display, Movie, unlockAudio, type MovieDecoder } from 'framepipe';
import { saturation } from 'framepipe/filters';
import { attempt, byId, download, onFile, showError } from './shell.js';

const DECODERS: Record<MovieDecoder, string> = {
  native: "the browser's own decoder",
  element: 'a hidden <video>',
  wasm: 'the WASM decoder, in a worker',
};

const canvas = byId('screen', HTMLCanvasElement);
const seekBar = byId('seek', HTMLInputElement);
const playButton = byId('play', HTMLButtonElement);
const rate = byId('rate', HTMLSelectElement);
const loop = byId('loop', HTMLInputElement);
const sound = byId('sound', HTMLInputElement);
const volume = byId('volume', HTMLInputElement);
const strength = byId('saturation', HTMLInputElement);

const context = createContext({ canvas }).on('error', showError);
const filter = saturation();
filter.pipe(new Display(canvas));

let movie: Movie | undefined;
let opening: AbortController | undefined;
/** While there are any, the bar is the user's to move. */
let seeks = 0;

async function open(source: URL | File): Promise<void> {
  opening?.abort();
  const { signal } = (opening = new AbortController());
  const opened = await Movie.open(source, { context, signal }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (!opened) return;
  movie?.dispose();
  movie = opened.addTarget(filter).on('frame', showState).on('ended', showState).on('error', showError);
  movie.on('error', showState);
  seekBar.max = String(movie.duration);
  byId('facts', HTMLParagraphElement).textContent =
    `${movie.width}×${movie.height} at ${Number(movie.frameRate.toFixed(2))} fps, by ${DECODERS[movie.decoder]}`;
  applyControls();
  await movie.play();
}

function applyControls(): void {
  filter.set({ saturation: strength.valueAsNumber });
  if (!movie) return;
  movie.playbackRate = Number(rate.value);
  movie.loop = loop.checked;
  movie.muted = !sound.checked;
  movie.volume = volume.valueAsNumber;
}

function showState(): void {
  if (!movie) return;
  if (!seeks) seekBar.valueAsNumber = movie.time;
  playButton.textContent = movie.paused ? 'Play' : 'Pause';
  byId('position', HTMLOutputElement).value =
    `frame ${movie.index + 1} of ${movie.frameCount} · ${movie.time.toFixed(2)} of ${movie.duration.toFixed(2)} s`;
}

function control(id: string, event: string, action: (movie: Movie) => unknown): void {
  byId(id, HTMLElement).addEventListener(event, () =>
    attempt(async () => {
      const done = movie && action(movie);
      showState();
      await done;
    }),
  );
}

control('play', 'click', (movie) => (movie.paused ? movie.play() : movie.pause()));
control('back', 'click', (movie) => movie.step(-1));
control('forward', 'click', (movie) => movie.step());
control('seek', 'input', (movie) => {
  seeks++;
  return movie.seek(seekBar.valueAsNumber).finally(() => seeks--);
});
control('save', 'click', async ({ index }) => download(await captureBlob(filter), `frame-${index + 1}.png`));
sound.addEventListener('click', unlockAudio);
for (const input of [rate, loop, sound, volume, strength])
  input.addEventListener('input', () => attempt(applyControls));
onFile(byId('file', HTMLInputElement), open);
attempt(() => open(new URL('/samples/lake-h265.mp4', location.href)));
