import {
  Camera,
  captureBlob,
  createContext,
  defineFilter,
  Display,
  MovieWriter,
  Picture,
  type GraphNode,
} from 'framepipe';
import {
  bloom,
  crop,
  grain,
  greenScreen,
  halftone,
  pickKeyColor,
  pixellate,
  sepia,
  skinSmoothing,
  toon,
} from 'framepipe/filters';
import { attempt, byId, download, onFile, showError } from './shell.js';

const canvas = byId('preview', HTMLCanvasElement);
const device = byId('device', HTMLSelectElement);
const look = byId('look', HTMLSelectElement);
const container = byId('container', HTMLSelectElement);
const mirror = byId('mirror', HTMLInputElement);
const keying = byId('keying', HTMLInputElement);
const tolerance = byId('tolerance', HTMLInputElement);
const record = byId('record', HTMLButtonElement);
const pause = byId('pause', HTMLButtonElement);

const LOOKS: Record<string, GraphNode | undefined> = {
  None: undefined,
  'Smooth skin': skinSmoothing(),
  Sepia: sepia(),
  Grain: grain({ amount: 0.1 }),
  Bloom: bloom(),
  Toon: toon(),
  Halftone: halftone(),
  Pixellate: pixellate({ fractionalWidthOfAPixel: 0.02 }),
};
look.append(...Object.keys(LOOKS).map((name) => new Option(name)));

// The subject is input 0, so the result has the camera's size, and a photo the sensor's.
const inFrontOf = defineFilter({
  name: 'inFrontOf',
  inputs: { subject: {}, backdrop: {} },
  alpha: 'premultiplied',
  glsl: 'return subject + backdrop * (1.0 - subject.a);',
});

const context = createContext().on('error', showError);
const display = new Display(canvas);
const key = greenScreen();
const staged = key.pipe(inFrontOf(), 0);
const backdrop = crop().addTarget(staged, 1);

let picture: Picture | undefined;
let camera: Camera | undefined;
let output: GraphNode | undefined;
let writer: MovieWriter | undefined;

/** Piping replaces what fed an input, so the graph changes between two frames, even while recording. */
function wire(): void {
  if (!camera) return;
  key.set({ tolerance: tolerance.valueAsNumber });
  display.set({ mirror: mirror.checked });
  const filter = LOOKS[look.value];
  const subject = keying.checked ? staged : camera;
  output = (filter ? subject.pipe(filter) : subject).addTarget(display);
  if (writer) output.addTarget(writer);
  if (!picture) return;
  const wider = camera.width / camera.height / (picture.width / picture.height);
  const [width, height] = [Math.min(1, wider), Math.min(1, 1 / wider)];
  backdrop.set({ cropRegion: [(1 - width) / 2, (1 - height) / 2, width, height] });
}

async function loadBackdrop(source: URL | File): Promise<void> {
  const loaded = await Picture.load(source, { context, previewSize: 1920 });
  picture?.dispose();
  picture = loaded.addTarget(backdrop);
  wire();
}

async function listCameras(): Promise<void> {
  const cameras = await Camera.devices();
  device.replaceChildren(...cameras.map(({ label, deviceId }) => new Option(label, deviceId)));
  device.value = camera?.deviceId ?? '';
}

async function start(): Promise<void> {
  const microphone = byId('microphone', HTMLInputElement);
  camera = await Camera.open({ context, facing: 'user', audio: microphone.checked });
  camera.addTarget(key).on('resize', wire);
  wire();
  for (const control of [device, record, byId('screen', HTMLButtonElement), byId('photo', HTMLButtonElement)])
    control.disabled = false;
  microphone.disabled = byId('start', HTMLButtonElement).hidden = true;
  navigator.mediaDevices.addEventListener('devicechange', () => attempt(listCameras));
  await listCameras();
}

async function switchTo(source: Parameters<Camera['switchTo']>[0]): Promise<void> {
  const before = camera!.track;
  await camera!.switchTo(source).finally(listCameras);
  // A shared screen is ours to stop.
  before.stop();
  mirror.checked = !(source instanceof MediaStream) && camera!.facing !== 'environment';
  wire();
}

async function takePhoto(): Promise<void> {
  const photo = await Picture.load(await camera!.takePhoto(output), { context });
  download(await captureBlob(photo, { type: 'image/jpeg' }).finally(() => photo.dispose()), 'photo.jpg');
}

async function startRecording(): Promise<void> {
  const options = { container: container.value as 'mp4' | 'webm', audio: camera!.audioTrack };
  const starting = (writer = output!.pipe(new MovieWriter(options)).on('error', showError));
  await starting.start().catch((error: unknown) => {
    starting.dispose();
    writer = undefined;
    throw error;
  });
}

async function stopRecording(stopping: MovieWriter): Promise<void> {
  writer = undefined;
  const blob = await stopping.finish().finally(() => stopping.dispose());
  download(blob, blob.type.replace('video/', 'recording.'));
}

async function pickKey({ offsetX, offsetY }: MouseEvent): Promise<void> {
  const point = display.toSource([offsetX, offsetY]);
  if (!camera || !point) return;
  const at = [point[0] / camera.width, point[1] / camera.height] as const;
  if (at.some((share) => share < 0 || share > 1)) return;
  const keyColor = await pickKeyColor(camera, { at });
  if (!keyColor) throw new Error('That spot is grey. Click something with a colour.');
  key.set({ keyColor });
  keying.checked = true;
  wire();
}

function showState(): void {
  record.textContent = writer ? 'Stop and save' : 'Record';
  pause.textContent = writer?.state === 'paused' ? 'Resume' : 'Pause';
  pause.disabled = !writer;
  byId('time', HTMLOutputElement).value = writer ? `● ${writer.time.toFixed(1)} s` : '';
}

/** A button rests until its action is done. */
function onClick(id: string, action: () => unknown): void {
  const button = byId(id, HTMLButtonElement);
  button.addEventListener('click', () =>
    attempt(async () => {
      button.disabled = true;
      try {
        await action();
      } finally {
        button.disabled = false;
        showState();
      }
    }),
  );
}

onClick('start', start);
onClick('screen', async () => switchTo(await navigator.mediaDevices.getDisplayMedia()));
onClick('photo', takePhoto);
onClick('record', () => (writer ? stopRecording(writer) : startRecording()));
onClick('pause', () => (writer!.state === 'paused' ? writer!.resume() : writer!.pause()));
display.on('frame', showState);
device.addEventListener('change', () => attempt(() => switchTo({ deviceId: device.value })));
canvas.addEventListener('click', (event) => attempt(() => pickKey(event)));
for (const control of [look, mirror, keying, tolerance])
  control.addEventListener('input', () => attempt(wire));
onFile(byId('file', HTMLInputElement), loadBackdrop);
attempt(() => loadBackdrop(new URL('/samples/lake.jpg', location.href)));
