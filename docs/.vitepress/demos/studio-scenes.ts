import {
  Movie,
  Picture,
  Scene,
  type Context,
  type GraphNode,
  type LayerOptions,
  type Point,
  type SceneLayer,
} from 'framepipe';
import { alphaMask, gaussianBlur, hue, sepia, solidColorGenerator } from 'framepipe/filters';
import { sampleUrl } from '../playground/model/samples.js';
import { painted } from './paint.js';

export const SIZE = { width: 960, height: 540 };

function caption(context: Context, text: string): Promise<Picture> {
  return painted(context, 420, 64, (pen) => {
    pen.fillStyle = '#101018d0';
    pen.fillRect(0, 0, 420, 64);
    Object.assign(pen, {
      fillStyle: '#fff',
      font: '32px system-ui',
      textAlign: 'center',
      textBaseline: 'middle',
    });
    pen.fillText(text, 210, 33);
  });
}

function sceneOf(backdrop: GraphNode, ...layers: [GraphNode, LayerOptions][]): Scene {
  const scene = new Scene({ context: backdrop.context, ...SIZE, background: [0, 0, 0] });
  scene.add(backdrop, { ...SIZE, fit: 'cover' });
  for (const [node, options] of layers) scene.add(node, { x: 480, y: 270, anchor: [0.5, 0.5], ...options });
  return scene;
}

/** Six scenes that share one picture and one movie. */
export async function createScenes(
  context: Context,
): Promise<{ movie: Movie; scenes: Record<string, Scene> }> {
  const lake = await Picture.load(sampleUrl('lake.jpg'), { context });
  const movie = await Movie.open(sampleUrl('star.mp4'), {
    context,
    untaggedColorSpace: { matrix: 'smpte170m' },
  });
  const star = movie.pipe(alphaMask({ alphaSide: 'left' }));
  const blurred = lake.pipe(gaussianBlur({ blurRadiusInPixels: 20 }));
  const [old, dusk] = [lake.pipe(sepia()), lake.pipe(hue({ hue: 300 }))];
  const live = sceneOf(
    lake,
    [star, { width: 720 }],
    [await caption(context, 'Live from the lake'), { x: 250, y: 470, cornerRadius: 12 }],
  );
  const half = { width: 420, height: 440, fit: 'cover', cornerRadius: 24 } as const;
  const scenes = {
    Live: live,
    Inset: sceneOf(old, [live, { x: 720, y: 150, width: 400, cornerRadius: 16 }]),
    Split: sceneOf(blurred, [lake, { ...half, x: 255 }], [dusk, { ...half, x: 705, flipX: true }]),
    Postcards: sceneOf(
      blurred,
      [old, { x: 280, y: 200, width: 420, rotation: -9 }],
      [dusk, { x: 690, y: 230, width: 420, rotation: 7 }],
      [lake, { y: 380, width: 420, rotation: -2 }],
    ),
    Blend: sceneOf(dusk, [star, { width: 960, blendMode: 'difference' }]),
    Break: sceneOf(blurred, [await caption(context, 'Back in a moment'), { cornerRadius: 32 }]),
  };
  return { movie, scenes };
}

export interface Multiview {
  readonly scene: Scene;
  /** Moves the green or the red frame to a scene's tile. */
  tally(bus: 'preview' | 'program', name: string): void;
  nameAt(point: Point): string | undefined;
}

/** One more scene, with a tile for each of the others. */
export async function createMultiview(context: Context, scenes: Record<string, Scene>): Promise<Multiview> {
  const scene = new Scene({ context, width: 960, height: 360, background: [0.06, 0.06, 0.09] });
  const names = Object.keys(scenes);
  const cellOf = (name: string): { x: number; y: number } => ({
    x: (names.indexOf(name) % 3) * 320,
    y: Math.floor(names.indexOf(name) / 3) * 180,
  });
  const frame = (color: [number, number, number]): SceneLayer =>
    scene.add(solidColorGenerator({ context, color, outputSize: [320, 180] }));
  const tallies = { preview: frame([0.2, 0.8, 0.4]), program: frame([0.95, 0.2, 0.2]) };
  const tiles = new Map<SceneLayer | undefined, string>();
  for (const [name, tile] of Object.entries(scenes)) {
    const { x, y } = cellOf(name);
    tiles.set(scene.add(tile, { x: x + 4, y: y + 4, width: 312, height: 172, fit: 'cover' }), name);
    tiles.set(scene.add(await caption(context, name), { x: x + 4, y: y + 4, height: 24 }), name);
  }
  return {
    scene,
    tally: (bus, name) => void tallies[bus].set(cellOf(name)),
    nameAt: (point) => tiles.get(scene.layerAt(point)),
  };
}
