import { capture, FrameSource } from 'framepipe';
import { deinterlace, fisheyePanorama, fisheyePerspective } from 'framepipe/filters';
import { describe, expect, test } from 'vitest';
import { maxDifference } from '../../support/compare.js';
import { setUp } from '../../support/headless.js';
import { paint, pixelAt } from '../../support/images.js';

describe('fisheye', () => {
  const RADIANS = Math.PI / 180;
  /** A room whose colour is its direction: east, up and north. */
  const colorOf = (direction) => direction.map((part) => 127.5 + (127 * part) / Math.hypot(...direction));
  /** The room's directions of the picture's right, its bottom and the lens's axis. */
  const MOUNTS = {
    wall: (right, down, ahead) => [right, -down, ahead],
    ceiling: (right, down, ahead) => [right, -ahead, -down],
    floor: (right, down, ahead) => [right, ahead, down],
  };
  const photoFrom = (mount) =>
    paint(256, 192, (x, y) => {
      const [right, down] = [(x + 0.5 - 128) / 96, (y + 0.5 - 96) / 96];
      const [away, round] = [Math.hypot(right, down) * 100 * RADIANS, Math.atan2(down, right)];
      const across = Math.sin(away);
      return [
        ...colorOf(MOUNTS[mount](across * Math.cos(round), across * Math.sin(round), Math.cos(away))),
        255,
      ];
    });
  const toward = (bearing, elevation) => {
    const [turn, lift] = [bearing * RADIANS, elevation * RADIANS];
    return [Math.sin(turn) * Math.cos(lift), Math.sin(lift), Math.cos(turn) * Math.cos(lift)];
  };
  const errorAt = (image, x, y, direction) =>
    Math.max(...colorOf(direction).map((level, channel) => Math.abs(level - pixelAt(image, x, y)[channel])));

  test.for([
    ['wall', 0, 200],
    ['ceiling', -45, 360],
    ['floor', 45, 360],
  ] as const)('from a %s, each pixel shows its own direction', async ([mount, middle, across]) => {
    const source = await (await setUp()).picture(photoFrom(mount));
    const lens = { mount, lensAngle: 200 };
    const view = await capture(
      source.pipe(fisheyePerspective({ ...lens, pan: 25, tilt: 10, fieldOfView: 60 })),
    );
    const strip = await capture(source.pipe(fisheyePanorama({ ...lens, verticalAngle: 80 })));
    expect([view.width, view.height, strip.height]).toEqual([256, 144, Math.round((256 * 80) / across)]);
    const [ahead, right, up] = [toward(25, middle + 10), toward(115, 0), toward(25, middle + 100)];
    const focalLength = 128 / Math.tan(30 * RADIANS);
    for (let x = 20; x < 240; x += 12) {
      for (let y = 2; y < strip.height; y += 9) {
        const ray = ahead.map(
          (part, at) => focalLength * part + (x - 127.5) * right[at] + (71.5 - y) * up[at],
        );
        expect(errorAt(view, x, y, ray)).toBeLessThan(2);
        const direction = toward(
          ((x + 0.5) / 256 - 0.5) * across,
          middle + (0.5 - (y + 0.5) / strip.height) * 80,
        );
        expect(errorAt(strip, x, y, direction)).toBeLessThan(2);
      }
    }
  });

  test('what lies behind the lens is clear', async () => {
    const source = await (await setUp()).picture(photoFrom('wall'));
    const { data } = await capture(source.pipe(fisheyePerspective({ pan: 180 })));
    expect(Math.max(...data.subarray(0, 4096))).toBe(0);
  });
});

test.for(['top', 'bottom'] as const)(
  'deinterlace keeps still detail, and the %s field of what moves',
  async (field) => {
    const { context } = await setUp();
    const source = new FrameSource({ context });
    const filter = source.pipe(deinterlace({ field }));
    /** One-row stripes that stand still, and a bar that is 8 pixels on in each field. */
    const scene = (fieldOf) =>
      paint(64, 16, (x, y) => {
        const isLit = x < 16 ? y % 2 : Math.floor((x - 16) / 8) === fieldOf(y);
        return [...Array(3).fill(isLit ? 255 : 0), 255];
      });
    let shown;
    for (const frame of [0, 1]) {
      source.push(scene((row) => 2 * frame + (row % 2)).data, {
        format: 'RGBA',
        codedWidth: 64,
        codedHeight: 16,
      });
      shown = await capture(filter);
    }
    expect(
      maxDifference(
        shown,
        scene(() => (field === 'top' ? 2 : 3)),
      ),
    ).toBe(0);
  },
);
