import { captureBlob, createContext, Display, Movie, Picture, type GraphNode } from 'framepipe';
import { alphaMask, crop, gaussianBlur, normalBlend } from 'framepipe/filters';
import { attempt, byId, download, onFile, showError } from './shell.js';

const canvas = byId('main', HTMLCanvasElement);
const side = byId('side', HTMLSelectElement);
const convention = byId('convention', HTMLSelectElement);
const radius = byId('radius', HTMLInputElement);
const branching = byId('branching', HTMLInputElement);
const nodeToSave = byId('node', HTMLSelectElement);

const context = createContext({ canvas }).on('error', showError);
const picture = await Picture.load(new URL('/samples/lake.jpg', location.href), { context });
const backdrop = picture.pipe(crop());
const mask = alphaMask();
const blend = backdrop.pipe(normalBlend(), 0);
mask.pipe(blend, 1);
const display = blend.pipe(new Display(canvas));
const blur = blend.pipe(gaussianBlur());
const branch = new Display(byId('branch', HTMLCanvasElement));

let movie: Movie | undefined;
let opening: AbortController | undefined;

async function play(source: URL | File): Promise<void> {
  opening?.abort();
  const { signal } = (opening = new AbortController());
  // The tools that make these files leave them untagged, and mean BT.601 at any size.
  const options = { context, signal, untaggedColorSpace: { matrix: 'smpte170m' }, squarePixels: false };
  const opened = await Movie.open(source, options).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
  if (!opened) return;
  movie?.dispose();
  movie = opened.addTarget(mask);
  movie.loop = true;
  applyControls();
  await movie.play();
}

function applyControls(): void {
  if (!movie) return;
  const alphaSide = side.value as typeof mask.params.alphaSide;
  mask.set({ alphaSide, premultiplied: convention.value === 'premultiplied' });
  blur.set({ blurRadiusInPixels: radius.valueAsNumber });
  if (branching.checked) blur.addTarget(branch);
  else blur.removeTarget(branch);
  byId('branch', HTMLCanvasElement).style.opacity = branching.checked ? '' : '0.2';

  // A blend stretches its top input, so the picture is cropped to the clip's shape.
  const shape = (movie.width / movie.height) * (alphaSide === 'left' || alphaSide === 'right' ? 0.5 : 2);
  const wider = shape / (picture.width / picture.height);
  const [width, height] = [Math.min(1, wider), Math.min(1, 1 / wider)];
  backdrop.set({ cropRegion: [(1 - width) / 2, (1 - height) / 2, width, height] });

  const passes = context.explain(display).passes.map(({ stages, size, target, reason }) => {
    const why = target === 'canvas' ? '' : ` (${reason})`;
    const textContent = `${stages.join(' → ')} ⇒ ${size.join('×')} ${target}${why}`;
    return Object.assign(document.createElement('li'), { textContent });
  });
  byId('passes', HTMLOListElement).replaceChildren(...passes);
}

const NODES: Record<string, () => GraphNode | undefined> = {
  blend: () => blend,
  blur: () => blur,
  mask: () => mask,
  movie: () => movie,
  picture: () => picture,
};
nodeToSave.append(...Object.keys(NODES).map((name) => new Option(name)));

byId('save', HTMLButtonElement).addEventListener('click', () =>
  attempt(async () => download(await captureBlob(NODES[nodeToSave.value]!()!), `${nodeToSave.value}.png`)),
);
for (const control of [side, convention, radius, branching])
  control.addEventListener('input', () => attempt(applyControls));
onFile(byId('file', HTMLInputElement), play);
attempt(() => play(new URL('/samples/star.mp4', location.href)));
