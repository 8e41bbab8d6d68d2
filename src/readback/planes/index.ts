// A writer's frames, made from decoders' planes with no upload, no draw of the whole picture and no readback.
import type { Size } from '../../base/geometry.js';
import { postOrder } from '../../base/traverse.js';
import type { Plane } from '../../media/frames/planes.js';
import type { SpareBuffers } from '../../media/spare-buffers.js';
import type { Original } from '../originals.js';
import { yuvTags, type RawFrame, type RawSettings } from '../raw-frames.js';
import type { Subject } from '../readback.js';
import { Computation } from './compute.js';
import { formulaOf } from './formula.js';
import { loadKernels } from './kernels.js';
import { overlayOf, type Overlay } from './overlay.js';

/** Each takes a row of memory and a readback, so a scene of many layers is drawn as a whole. */
const MAX_OVERLAYS = 8;

/**
 * The subject as I420 of an even size, or nothing if it has to be drawn. A frame that nothing changes is copied. One
 * that is only adjusted, faded or titled is computed where GL is software, which takes several times as long over it.
 */
export function frameFromPlanes(
  subject: Subject,
  settings: RawSettings,
  buffers: SpareBuffers,
): RawFrame | Promise<RawFrame> | undefined {
  const { context, image } = subject;
  const { size = image.fullSize, matrix, fullRange } = settings;
  const formula = formulaOf(image, size);
  if (formula?.alpha !== 1) return;
  const filled = (fill: (planes: readonly Plane[]) => void): RawFrame => {
    const { data, layout, planes } = allocate(size, buffers);
    fill(planes);
    return {
      data,
      layout,
      format: 'I420',
      codedWidth: size[0],
      codedHeight: size[1],
      colorSpace: yuvTags(settings),
    };
  };
  const original = formula.kind === 'original' ? formula.original : undefined;
  if (original?.matrix === matrix && original.fullRange === fullRange)
    return filled((planes) => copy(original, planes));

  const formulas = postOrder([formula], ({ inputs }) => inputs);
  const decoded = formulas.filter((each) => each.kind === 'original');
  const layered = formulas.filter((each) => each.kind === 'over');
  const isPlain = context.precision !== 'float16' && context.colorSpace === 'srgb';
  const isSuited =
    context.gpu.device.isSoftware && isPlain && decoded.length > 0 && layered.length <= MAX_OVERLAYS;
  const kernels = isSuited && loadKernels();
  if (!kernels) return;
  const compute = (overlays: readonly Overlay[]): RawFrame => {
    const byFormula = new Map(layered.map((each, index) => [each, overlays[index]!]));
    return filled((planes) => new Computation(kernels, size).run(formulas, byFormula, settings, planes));
  };
  const overlays = layered.map(({ layer }) => overlayOf(subject, layer));
  if (overlays.every((each): each is Overlay => 'pixels' in each)) return compute(overlays);

  // The decoders will have moved on by the time that the overlays have been read.
  const copies = decoded.map((each) => {
    const { data, planes } = allocate(size, buffers);
    copy(each.original, planes);
    each.original = { ...each.original, planes };
    return data.buffer;
  });
  return Promise.all(overlays.map(async (each) => each))
    .then(compute)
    .finally(() => buffers.give(...copies));
}

function allocate(
  [width, height]: Size,
  buffers: SpareBuffers,
): Pick<RawFrame, 'data' | 'layout'> & { planes: Plane[] } {
  const area = width * height;
  const data = buffers.take(1.5 * area);
  const layout = [0, area, 1.25 * area].map((offset) => ({ offset, stride: offset ? width / 2 : width }));
  return {
    data,
    layout,
    planes: layout.map(({ offset, stride }) => ({ bytes: data.subarray(offset), stride })),
  };
}

function copy({ planes, size: [, height] }: Original, into: readonly Plane[]): void {
  into.forEach(({ bytes: to, stride }, plane) => {
    const { bytes, stride: padded } = planes[plane]!;
    const rows = plane ? height / 2 : height;
    if (padded === stride) return to.set(bytes.subarray(0, stride * rows));
    for (let row = 0; row < rows; row++)
      to.set(bytes.subarray(row * padded, row * padded + stride), row * stride);
  });
}
