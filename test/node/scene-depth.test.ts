import { capture, Mesh, Scene } from 'framepipe';
import { mat4, quat, vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../support/compare.js';
import { growth, recorder } from '../support/graph.js';
import { setUp } from '../support/headless.js';
import { flat, letterF, noise, paint, pixelAt, random, slice } from '../support/images.js';

const [WIDTH, HEIGHT] = [64, 48];
const SKY = [20, 40, 60];
const SQUARE = {
  positions: [-0.5, 0.5, 0, 0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, -0.5, 0],
  uvs: [0, 0, 1, 0, 0, 1, 1, 1],
  indices: [0, 2, 1, 1, 2, 3],
};

function place(at, angles = [0, 0, 0], scale = [1, 1, 1]) {
  return mat4.fromRotationTranslationScale([], quat.fromEuler([], ...angles), at, scale);
}

function cube() {
  const turns = [
    [0, 0, 0],
    [0, 90, 0],
    [0, 180, 0],
    [0, 270, 0],
    [90, 0, 0],
    [-90, 0, 0],
  ];
  const corner = (index) => [SQUARE.positions[3 * index], SQUARE.positions[3 * index + 1], 0.5];
  return {
    positions: turns.flatMap((turn) =>
      [0, 1, 2, 3].flatMap((index) => vec3.transformMat4([], corner(index), place([0, 0, 0], turn))),
    ),
    uvs: turns.flatMap(() => SQUARE.uvs),
    indices: turns.flatMap((_, face) => SQUARE.indices.map((index) => index + 4 * face)),
  };
}

const grass = paint(4, 4, (x, y) => [0, 200, 30 * x, y > x ? 230 : 40]);
const OBJECTS = [
  {
    image: noise(2, 2),
    mesh: { ...SQUARE, uvs: SQUARE.uvs.map((at) => 3 * at) },
    wrap: 'repeat',
    matrix: place([0, -0.8, 0], [-90, 0, 0], [12, 12, 1]),
  },
  { image: noise(2, 2, { seed: 2 }), mesh: cube(), matrix: place([-1, 0, -0.5], [0, 30, 0]) },
  {
    image: noise(2, 2, { seed: 3 }),
    mesh: cube(),
    matrix: place([-0.5, -0.2, -0.4], [20, 0, 10], [0.7, 0.7, 0.7]),
  },
  { image: grass, alphaCutoff: 0.5, matrix: place([0.5, -0.2, 0.3], [0, 45, 0]) },
  { image: grass, alphaCutoff: 0.5, matrix: place([0.5, -0.2, 0.3], [0, -45, 0]) },
  // From the side, the small window's centre is further than the wide one's, though it stands in front.
  { image: flat(1, 1, [255, 0, 0, 128]), matrix: place([0, 0, 1], [0, 0, 0], [4, 1.2, 1]) },
  { image: flat(1, 1, [0, 0, 255, 160]), matrix: place([-1.2, 0, 1.2]) },
  { image: flat(1, 1, [255, 255, 0]), opacity: 0.5, matrix: place([1.5, 0, -0.2], [0, 90, 0]) },
  {
    image: noise(2, 2, { seed: 4 }),
    opacity: 0.6,
    mesh: cube(),
    matrix: place([0.3, 0.3, -1.6], [0, 20, 0]),
  },
  {
    image: noise(2, 2, { seed: 5 }),
    opacity: 0.6,
    mesh: cube(),
    matrix: place([-1, 1.3, 0], [0, 0, 0], [-0.7, 0.7, 0.7]),
  },
];

/** Casts a ray through a point of the picture, and composites all that it meets from far to near. */
function tracer({ eye, type, fieldOfView = 45, viewHeight }) {
  const ahead = vec3.normalize([], vec3.negate([], eye));
  const right = vec3.normalize([], vec3.cross([], ahead, [0, 1, 0]));
  const up = vec3.cross([], right, ahead);
  const triangles = OBJECTS.flatMap((object) => {
    const { positions, uvs, indices } = object.mesh ?? SQUARE;
    const corners = indices.map((index) => ({
      at: vec3.transformMat4([], positions.slice(3 * index, 3 * index + 3), object.matrix),
      uv: uvs.slice(2 * index, 2 * index + 2),
    }));
    return corners.flatMap((a, index) => {
      const [, b, c] = corners.slice(index);
      return index % 3
        ? []
        : [{ object, a, b, c, ab: vec3.sub([], b.at, a.at), ac: vec3.sub([], c.at, a.at) }];
    });
  });
  return (x, y) => {
    const span = type ? viewHeight : 2 * Math.tan((fieldOfView * Math.PI) / 360);
    const aside = vec3.scaleAndAdd(
      [],
      vec3.scale([], right, ((x - WIDTH / 2) * span) / HEIGHT),
      up,
      ((HEIGHT / 2 - y) * span) / HEIGHT,
    );
    const [origin, ray] = type ? [vec3.add([], eye, aside), ahead] : [eye, vec3.add([], ahead, aside)];
    const hits = [];
    for (const { object, a, b, c, ab, ac } of triangles) {
      const [offset, p] = [vec3.sub([], origin, a.at), vec3.cross([], ray, ac)];
      const q = vec3.cross([], offset, ab);
      const [u, v, distance] = [vec3.dot(offset, p), vec3.dot(ray, q), vec3.dot(ac, q)].map(
        (value) => value / vec3.dot(ab, p),
      );
      if (!(u >= 0 && v >= 0 && u + v <= 1 && distance > 0.1)) continue;
      const uv = [0, 1].map((axis) => a.uv[axis] * (1 - u - v) + b.uv[axis] * u + c.uv[axis] * v);
      hits.push({ object, uv, distance });
    }
    hits.sort((a, b) => b.distance - a.distance);
    const color = hits.reduce((under, { object: { image, opacity = 1, alphaCutoff }, uv }) => {
      const texel = pixelAt(image, ...uv.map((at) => Math.floor((at % 1) * image.width)));
      const alpha = alphaCutoff ? Number(texel[3] / 255 >= alphaCutoff) : (opacity * texel[3]) / 255;
      return under.map((level, channel) => level + (texel[channel] - level) * alpha);
    }, SKY);
    return { color, nearest: hits.at(-1) };
  };
}

async function world({ context, picture }, objects) {
  const scene = new Scene({
    context,
    width: WIDTH,
    height: HEIGHT,
    background: SKY.map((level) => level / 255),
  });
  for (const { image, ...settings } of objects)
    scene.add(await picture(image), { scaleFilter: 'nearest', ...settings });
  return scene;
}

describe('the depth scene', () => {
  test.for([
    { eye: [0.2, 0.6, 5] },
    { eye: [3.6, 0.4, 3] },
    { eye: [-2, 1.5, -4.5] },
    { eye: [-4.5, 0.7, 0.1], fieldOfView: 60 },
    { eye: [0.9, 0.2, 1.6], fieldOfView: 100 },
    { eye: [3, 2, 5], type: 'orthographic', viewHeight: 3.5 },
  ])('matches a ray tracer from %j, in any order of layers', async (camera) => {
    const tools = await setUp();
    const trace = tracer(camera);
    const expected = paint(WIDTH, HEIGHT, (x, y) => trace(x + 0.5, y + 0.5).color);
    const next = random(5);
    const shuffled = OBJECTS.map((object) => [next(), object])
      .sort(([a], [b]) => a - b)
      .map(([, object]) => object);
    for (const objects of [OBJECTS, OBJECTS.toReversed(), shuffled]) {
      const drawn = await capture((await world(tools, objects)).set({ camera }));
      const wrong = [];
      for (let index = 0; index < WIDTH * HEIGHT; index++) {
        const [x, y] = [index % WIDTH, Math.floor(index / WIDTH)];
        const matches = (color) => maxDifference(slice(drawn, [x, y, 1, 1]), color) <= 2;
        // The rasteriser may move an edge by a small part of a pixel.
        const nudged = () =>
          [
            [0.47, 0.47],
            [0.53, 0.47],
            [0.47, 0.53],
            [0.53, 0.53],
          ].map(([dx, dy]) => trace(x + dx, y + dy).color);
        if (!matches(pixelAt(expected, x, y)) && !nudged().some(matches)) wrong.push([x, y]);
      }
      expect(wrong).toEqual([]);
    }
  });

  test('hit testing finds the nearest layer, and the place on its picture', async () => {
    const camera = { eye: [2, 1, 4] };
    const scene = (await world(await setUp(), OBJECTS)).set({ camera });
    const trace = tracer(camera);
    for (let index = 0; index < WIDTH * HEIGHT; index += 29) {
      const point = [(index % WIDTH) + 0.4, Math.floor(index / WIDTH) + 0.3];
      const { nearest } = trace(...point);
      const layer = scene.layerAt(point);
      expect(scene.layers.indexOf(layer)).toBe(OBJECTS.indexOf(nearest?.object));
      if (!layer) continue;
      expect(layer.toSource(point)).toEqual(
        nearest.uv.map((at) => expect.closeTo(at * nearest.object.image.width)),
      );
      if (!nearest.object.mesh)
        expect(layer.fromSource(layer.toSource(point))).toEqual(point.map((at) => expect.closeTo(at)));
    }
  });
});

describe('layers in depth', () => {
  const FRONT = { type: 'orthographic', viewHeight: 1 };

  test("a square is upright, takes a camera's own matrices, and lies among flat layers where it was added", async () => {
    const { context, picture } = await setUp();
    const camera = { view: mat4.create(), projection: mat4.ortho([], -0.5, 0.5, -0.5, 0.5, -1, 1) };
    const scene = new Scene({ context, width: 24, height: 32, camera });
    const red = await picture(flat(1, 1, [255, 0, 0]));
    scene.add(red, { width: 24, height: 32 });
    scene.add(await picture(letterF()), { matrix: mat4.create() });
    scene.add(red, { width: 24, height: 2 });
    const letter = letterF();
    expect(
      maxDifference(
        await capture(scene),
        paint(24, 32, (x, y) => (y < 2 ? [255, 0, 0] : pixelAt(letter, x, y))),
      ),
    ).toBe(0);
  });

  test('a distant picture does not shimmer, and follows its source', async () => {
    const { context, feed } = await setUp();
    const scene = new Scene({ context, width: 9, height: 9, camera: FRONT });
    const source = feed();
    scene.add(source, { matrix: place([0, 0, 0], [0, 20, 13], [2, 2, 2]) });
    for (const level of [255, 128]) {
      source.push(paint(300, 300, (x) => Array(3).fill(x % 4 ? 0 : level)));
      expect(maxDifference(await capture(scene), Array(3).fill(level / 4))).toBeLessThanOrEqual(3);
    }
  });

  test('a blend mode applies in depth, and only where the layer is not hidden', async () => {
    const { context, picture } = await setUp();
    const scene = new Scene({ context, width: 8, height: 8, camera: FRONT, background: [1, 0.5, 0] });
    scene.add(await picture(flat(1, 1, [128, 255, 255])), {
      matrix: place([0, 0.5, 0]),
      blendMode: 'multiply',
    });
    scene.add(await picture(flat(1, 1, [200, 0, 200])), { matrix: place([0.5, 0, 1]) });
    const expected = paint(8, 8, (x, y) => (x >= 4 ? [200, 0, 200] : [y < 4 ? 128 : 255, 128, 0]));
    expect(maxDifference(await capture(scene), expected)).toBeLessThanOrEqual(1);
  });

  test('layers share a mesh and its texture, and a moving camera only draws', async () => {
    const { context, picture } = await setUp();
    const scene = new Scene({ context, width: 16, height: 16 });
    const [mesh, texture] = [new Mesh(cube()), await picture(noise(8, 8))];
    for (const x of [-0.5, 0, 0.5]) scene.add(texture, { mesh, matrix: place([x, 0, 0]) });
    const target = scene.pipe(recorder({ pixels: true }));
    expect(await growth(context, () => context.render())).toMatchObject({ uploads: 2 });
    const before = await target.frames[0];
    target.receive = () => {};
    const moved = await growth(context, () => (scene.set({ camera: { eye: [1, 1, 3] } }), context.render()));
    expect(moved).toMatchObject({ draws: 3, plans: 0, uploads: 0, programsLinked: 0, texturesCreated: 0 });
    expect(maxDifference(await capture(scene), before)).toBeGreaterThan(50);
  });
});
