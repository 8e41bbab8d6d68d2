import type { Size } from '../../base/geometry.js';

/** Where one channel's samples lie: in which plane, from which sample of a row, and how many samples apart. */
export type Component = readonly [plane: number, first: number, step: number];

export interface PlaneFormat {
  readonly name: string;
  /** A row is made of blocks, each covering so many pixels across and down with so many samples. */
  readonly block: Size;
  readonly samples: number;
}

interface BaseFormat {
  readonly planes: readonly PlaneFormat[];
  /** Above 8, each sample is a little-endian 16-bit word. */
  readonly bits: 8 | 10 | 12;
}

export interface YuvFormat extends BaseFormat {
  readonly model: 'yuv';
  /** Unused low bits of a word. */
  readonly shift: number;
  readonly y: Component;
  readonly chroma?: { readonly u: Component; readonly v: Component; readonly subsampling: Size };
  readonly alpha?: Component;
}

export interface RgbFormat extends BaseFormat {
  readonly model: 'rgb';
  readonly order: 'rgb' | 'bgr';
  readonly hasAlpha: boolean;
}

export type FormatRow = YuvFormat | RgbFormat;

const SUBSAMPLINGS = { I420: [2, 2], I422: [2, 1], I444: [1, 1] } as const;
const DEPTHS = { '': 8, P10: 10, P12: 12 } as const;

type PlanarFormat = `${keyof typeof SUBSAMPLINGS}${'' | 'A'}${keyof typeof DEPTHS}`;

/** WebCodecs' names, and the usual ones for formats that it lacks. */
export type PixelFormat =
  | PlanarFormat
  | 'YV12'
  | 'NV12'
  | 'NV21'
  | 'P010'
  | 'YUY2'
  | 'UYVY'
  | 'GREY'
  | 'RGBA'
  | 'RGBX'
  | 'BGRA'
  | 'BGRX';

const plane = (name: string, block: Size = [1, 1], samples = 1): PlaneFormat => ({ name, block, samples });

function yuv(planes: PlaneFormat[], y: Component, u: Component, v: Component, subsampling: Size): YuvFormat {
  return { model: 'yuv', bits: 8, shift: 0, planes, y, chroma: { u, v, subsampling } };
}

function planar(subsampling: Size, order: 'UV' | 'VU'): YuvFormat {
  const planes = [plane('Y'), ...[...order].map((name) => plane(name, subsampling))];
  return yuv(planes, [0, 0, 1], [1 + order.indexOf('U'), 0, 1], [1 + order.indexOf('V'), 0, 1], subsampling);
}

function semiPlanar(order: 'UV' | 'VU'): YuvFormat {
  return yuv(
    [plane('Y'), plane(order, [2, 2], 2)],
    [0, 0, 1],
    [1, order.indexOf('U'), 2],
    [1, order.indexOf('V'), 2],
    [2, 2],
  );
}

function packed(order: string): YuvFormat {
  return yuv(
    [plane(order, [2, 1], 4)],
    [0, order.indexOf('Y'), 2],
    [0, order.indexOf('U'), 4],
    [0, order.indexOf('V'), 4],
    [2, 1],
  );
}

function rgb(name: string): RgbFormat {
  const order = name.startsWith('R') ? 'rgb' : 'bgr';
  return { model: 'rgb', bits: 8, planes: [plane(name, [1, 1], 4)], order, hasAlpha: name.endsWith('A') };
}

function formatTable(): ReadonlyMap<string, FormatRow> {
  const rows = new Map<string, FormatRow>([
    ['YV12', planar([2, 2], 'VU')],
    ['NV12', semiPlanar('UV')],
    ['NV21', semiPlanar('VU')],
    ['P010', { ...semiPlanar('UV'), bits: 10, shift: 6 }],
    ['YUY2', packed('YUYV')],
    ['UYVY', packed('UYVY')],
    ['GREY', { model: 'yuv', bits: 8, shift: 0, planes: [plane('Y')], y: [0, 0, 1] }],
    ...['RGBA', 'RGBX', 'BGRA', 'BGRX'].map((name) => [name, rgb(name)] as const),
  ]);
  for (const [family, subsampling] of Object.entries(SUBSAMPLINGS)) {
    for (const [depth, bits] of Object.entries(DEPTHS)) {
      const row = { ...planar(subsampling, 'UV'), bits };
      rows.set(family + depth, row);
      rows.set(`${family}A${depth}`, { ...row, planes: [...row.planes, plane('A')], alpha: [3, 0, 1] });
    }
  }
  return rows;
}

export const PIXEL_FORMATS = /* @__PURE__ */ formatTable();
