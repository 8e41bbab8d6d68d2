import { Movie, Picture, Scene, type GraphNode, type LayerOptions } from 'framepipe';
import { alphaMask, gaussianBlur, hue, sepia } from 'framepipe/filters';
import { painted } from './paint.js';

export const SIZE = { width: 960, height: 540 };

export function caption(text: string): Promise<Picture> {
  return painted(420, 64, (pen) => {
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
  const scene = new Scene({ ...SIZE, background: [0, 0, 0] });
  scene.add(backdrop, { ...SIZE, fit: 'cover' });
  for (const [node, options] of layers) scene.add(node, { x: 480, y: 270, anchor: [0.5, 0.5], ...options });
  return scene;
}

/** Six scenes that share one picture and one movie. */
export async function createScenes(): Promise<{ movie: Movie; scenes: Record<string, Scene> }> {
  const lake = await Picture.load(new URL('/samples/lake.jpg', location.href));
  const movie = await Movie.open(new URL('/samples/star.mp4', location.href), {
    untaggedColorSpace: { matrix: 'smpte170m' },
  });
  const star = movie.pipe(alphaMask({ alphaSide: 'left' }));
  const blurred = lake.pipe(gaussianBlur({ blurRadiusInPixels: 20 }));
  const [old, dusk] = [lake.pipe(sepia()), lake.pipe(hue({ hue: 140 }))];
  const live = sceneOf(
    lake,
    [star, { width: 720 }],
    [await caption('Live from the lake'), { x: 250, y: 470, cornerRadius: 12 }],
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
    Break: sceneOf(blurred, [await caption('Back in a moment'), { cornerRadius: 32 }]),
  };
  return { movie, scenes };
}
