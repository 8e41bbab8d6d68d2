import {
  defineFilter,
  Display,
  Scene,
  sharedContext,
  Transition,
  type BlendMode,
  type Point,
  type SceneLayer,
  type SwitchOptions,
} from 'framepipe';
import { solidColorGenerator } from 'framepipe/filters';
import { attempt, byId, showError } from './shell.js';
import { caption, createScenes, SIZE } from './studio-scenes.js';

sharedContext().on('error', showError);
const { movie, scenes } = await createScenes();
const names = Object.keys(scenes);

// Preview and program are two transitions over the same scenes.
const [preview, program] = [new Transition(SIZE), new Transition(SIZE)];
const previewCanvas = byId('preview', HTMLCanvasElement);
const previewDisplay = preview.pipe(new Display(previewCanvas));
const programDisplay = program.pipe(new Display(byId('program', HTMLCanvasElement)));

// The multiview is one more scene, with a tally under the tiles that are in use.
const multiview = new Scene({ width: 960, height: 360, background: [0.06, 0.06, 0.09] });
const cellOf = (name: string): { x: number; y: number } => ({
  x: (names.indexOf(name) % 3) * 320,
  y: Math.floor(names.indexOf(name) / 3) * 180,
});
const tally = (color: [number, number, number]): SceneLayer =>
  multiview.add(solidColorGenerator({ color, outputSize: [320, 180] }));
const [previewTally, programTally] = [tally([0.2, 0.8, 0.4]), tally([0.95, 0.2, 0.2])];
const tiles = new Map<SceneLayer | undefined, string>();
for (const [name, scene] of Object.entries(scenes)) {
  const { x, y } = cellOf(name);
  tiles.set(multiview.add(scene, { x: x + 4, y: y + 4, width: 312, height: 172, fit: 'cover' }), name);
  tiles.set(multiview.add(await caption(name), { x: x + 4, y: y + 4, height: 24 }), name);
}
const multiviewCanvas = byId('multiview', HTMLCanvasElement);
const multiviewDisplay = multiview.pipe(new Display(multiviewCanvas));

const outputSize = [SIZE.width, SIZE.height] as const;
const matte = defineFilter({
  name: 'iris',
  inputs: {},
  glsl: 'return vec3(length((uv - 0.5) * vec2(1.74, 0.98)));',
})({ outputSize });
const overlay = defineFilter({
  name: 'banner',
  inputs: {},
  params: { sweep: { type: 'number', default: 0 } },
  alpha: 'straight',
  glsl: `float along = abs(uv.x + 0.2 * uv.y - mix(-0.8, 2.0, sweep));
    return vec4(mix(vec3(1.0, 0.7, 0.33), vec3(0.3, 0.1, 0.5), along), 1.0 - smoothstep(0.7, 0.8, along));`,
})({ outputSize });
programDisplay.on(
  'frame',
  () => program.progress === overlay.params.sweep || overlay.set({ sweep: program.progress }),
);

const next = byId('scene', HTMLSelectElement);
const bar = byId('bar', HTMLInputElement);
next.append(...names.map((name) => new Option(name)));

function cue(name: string): void {
  next.value = name;
  scenes[name]!.pipe(preview);
  previewTally.set(cellOf(name));
}

async function take(options: SwitchOptions): Promise<void> {
  const name = next.value;
  const type = byId('type', HTMLSelectElement).value as SwitchOptions['type'];
  overlay.set({ sweep: 0 });
  programTally.set(cellOf(name));
  if (!(await program.switchTo(scenes[name]!, { type, matte, overlay, easing: 'ease-in-out', ...options })))
    return;
  byId('on-air', HTMLOutputElement).value = name;
  bar.valueAsNumber = 0;
  cue(names[(names.indexOf(name) + 1) % names.length]!);
}

const sourcePoint = (display: Display, { offsetX, offsetY }: MouseEvent): Point =>
  display.toSource([offsetX, offsetY])!;

next.addEventListener('input', () => cue(next.value));
multiviewCanvas.addEventListener('click', (event) =>
  cue(tiles.get(multiview.layerAt(sourcePoint(multiviewDisplay, event))) ?? next.value),
);
byId('take', HTMLButtonElement).addEventListener('click', () =>
  attempt(() => take({ duration: byId('duration', HTMLInputElement).valueAsNumber })),
);
bar.addEventListener('input', () => {
  if (program.current !== preview.current) attempt(() => take({ clock: 'manual' }));
  program.progress = bar.valueAsNumber;
});

const blend = byId('blend', HTMLSelectElement);
const opacity = byId('opacity', HTMLInputElement);
const rotation = byId('rotation', HTMLInputElement);
const corners = byId('corners', HTMLInputElement);
const MODES =
  'normal multiply screen overlay darken lighten color-dodge color-burn hard-light soft-light difference exclusion hue saturation color luminosity add subtract';
blend.append(...MODES.split(' ').map((mode) => new Option(mode)));

let touched: SceneLayer | undefined;
let grip: Point = [0, 0];

previewCanvas.addEventListener('pointerdown', (event) => {
  const point = sourcePoint(previewDisplay, event);
  touched = (preview.current as Scene).layerAt(point);
  if (!touched) return;
  const { params } = touched;
  grip = [point[0] - params.x, point[1] - params.y];
  blend.value = params.blendMode as BlendMode;
  opacity.valueAsNumber = params.opacity;
  rotation.valueAsNumber = params.rotation;
  corners.valueAsNumber = params.cornerRadius;
  previewCanvas.setPointerCapture(event.pointerId);
});
previewCanvas.addEventListener('pointermove', (event) => {
  if (!previewCanvas.hasPointerCapture(event.pointerId)) return;
  const [x, y] = sourcePoint(previewDisplay, event);
  touched?.set({ x: Math.round(x - grip[0]), y: Math.round(y - grip[1]) });
});
for (const control of [blend, opacity, rotation, corners]) {
  control.addEventListener('input', () =>
    touched?.set({
      blendMode: blend.value as BlendMode,
      opacity: opacity.valueAsNumber,
      rotation: rotation.valueAsNumber,
      cornerRadius: corners.valueAsNumber,
    }),
  );
}

attempt(() => take({ type: 'cut' }));
movie.loop = true;
attempt(() => movie.play());
