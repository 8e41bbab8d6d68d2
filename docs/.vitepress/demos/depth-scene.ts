import { Mesh, Picture, Scene, type Context, type SceneLayer } from 'framepipe';
import { mat4, quat, vec3 } from 'gl-matrix';
import { sampleUrl } from '../playground/model/samples.js';
import { painted } from './paint.js';

function place(at: vec3, turn = 0, scale: vec3 = [1, 1, 1]): mat4 {
  return mat4.fromRotationTranslationScale(
    mat4.create(),
    quat.fromEuler(quat.create(), 0, turn, 0),
    at,
    scale,
  );
}

const FACE = {
  corners: [
    [-0.5, 0.5, 0.5],
    [0.5, 0.5, 0.5],
    [-0.5, -0.5, 0.5],
    [0.5, -0.5, 0.5],
  ],
  uvs: [0, 0, 1, 0, 0, 1, 1, 1],
  indices: [0, 2, 1, 1, 2, 3],
};
const SIDES = [
  [0, 0],
  [0, 90],
  [0, 180],
  [0, 270],
  [90, 0],
  [-90, 0],
].map(([x, y]) => quat.fromEuler(quat.create(), x!, y!, 0));
const cube = new Mesh({
  positions: SIDES.flatMap((side) =>
    FACE.corners.flatMap((corner) => [...vec3.transformQuat(vec3.create(), corner, side)]),
  ),
  uvs: SIDES.flatMap(() => FACE.uvs),
  indices: SIDES.flatMap((_, side) => FACE.indices.map((index) => index + 4 * side)),
});
const ground = new Mesh({
  positions: [-5, 0, -5, 5, 0, -5, -5, 0, 5, 5, 0, 5],
  uvs: FACE.uvs.map((at) => 5 * at),
  indices: FACE.indices,
});

export interface Garden {
  readonly scene: Scene;
  readonly tufts: readonly SceneLayer[];
  readonly windows: readonly SceneLayer[];
}

export async function createGarden(context: Context): Promise<Garden> {
  const lake = await Picture.load(sampleUrl('lake.jpg'), { context });
  const paving = await painted(context, 256, 256, (pen) => {
    for (let tile = 0; tile < 4; tile++) {
      pen.fillStyle = tile % 3 ? '#8d8577' : '#a39b8b';
      pen.fillRect((tile % 2) * 128, (tile >> 1) * 128, 128, 128);
    }
  });
  const grass = await painted(context, 256, 256, (pen) => {
    for (let blade = 0; blade < 40; blade++) {
      const [root, lean, tip] = [
        70 + ((blade * 37) % 116),
        55 * Math.sin(blade * 2.4),
        20 + ((blade * 53) % 120),
      ];
      pen.fillStyle = `hsl(${85 + (blade % 7) * 6} 60% ${22 + blade / 2}%)`;
      pen.fill(
        new Path2D(
          `M${root - 5} 256 Q${root} ${tip + 50} ${root + lean} ${tip} Q${root + 6} ${tip + 60} ${root + 5} 256`,
        ),
      );
    }
  });
  const glass = (tint: string): Promise<Picture> =>
    painted(context, 256, 256, (pen) => {
      Object.assign(pen, { fillStyle: tint, strokeStyle: '#3b2a1e', lineWidth: 10 });
      pen.fillRect(0, 0, 256, 256);
      pen.stroke(new Path2D('M5 5H251V251H5Z M128 0V256 M0 128H256'));
    });

  const scene = new Scene({ context, width: 1280, height: 720, background: [0.62, 0.76, 0.9] });
  // Added first on purpose: the order of layers in depth does not matter.
  const windows = [
    scene.add(await glass('#ff302070'), { matrix: place([-0.3, 0.7, 1.6], 0, [1.4, 1.4, 1]) }),
    scene.add(await glass('#2060ff70'), { matrix: place([0.5, 0.7, 0.9], 0, [1.4, 1.4, 1]) }),
    scene.add(await glass('#ffd02070'), { matrix: place([2.2, 0.7, -0.2], 70, [1.4, 1.4, 1]) }),
    scene.add(await glass('#20e0a050'), { mesh: cube, matrix: place([-2.2, 0.46, 1], 25, [0.9, 0.9, 0.9]) }),
  ];
  const TUFTS = [
    [-1.3, 0.4],
    [1.4, 1.7],
    [0, -0.1],
    [1.6, -1.9],
    [-2.4, -0.8],
    [-1.1, 2.3],
  ] as const;
  const tufts = TUFTS.flatMap(([x, z]) =>
    [30, 120].map((turn) => scene.add(grass, { matrix: place([x, 0.5, z], turn) })),
  );
  scene.add(lake, { mesh: cube, matrix: place([-1, 0.6, -1], 20, [1.2, 1.2, 1.2]) });
  scene.add(lake, { mesh: cube, matrix: place([0.9, 0.5, -0.7], -15) });
  scene.add(paving, { mesh: ground, wrap: 'repeat' });

  return { scene, tufts, windows };
}
