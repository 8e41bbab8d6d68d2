import { mat3, vec3 } from 'gl-matrix';
import type { Matrix } from '../yuv.js';
import type { ColorSpace, FrameOptions } from '../frames/frame-init.js';
import { checkMatrix, untaggedMatrix } from '../frames/frame-shape.js';
import { conversionOf, type Habits, type Reading } from './habits.js';
import type { MovieFile } from './movie-file.js';

/** A weight that is this near to the right one is left alone: it is out by two levels at most. */
const NEGLIGIBLE = 0.02;

/** The matrix that the file's pictures are meant to be read by. */
export async function matrixOf(file: MovieFile): Promise<Matrix> {
  return checkMatrix(file.upright.colorSpace?.matrix ?? untaggedMatrix(await file.video.getCodedHeight()));
}

/**
 * What to say of RGB frames that the browser has converted, so that they look as their planes would have.
 * `tags` are those that its decoder was shown.
 */
export async function correctionFor(
  file: MovieFile,
  tags: ColorSpace,
  { untagged, hdr }: Habits,
): Promise<Pick<FrameOptions, 'colorSpace' | 'correction'>> {
  if (!untagged) return {};
  const { fullRange, primaries, transfer } = file.upright.colorSpace ?? {};
  const obeysMatrix = !hdr || hdr.matrix === 'bt2020-ncl';
  const guess = untagged.matrix === 'bt709' ? 'bt709' : untaggedMatrix(await file.video.getCodedHeight());
  const used: Reading = {
    matrix: checkMatrix((obeysMatrix && tags.matrix) || guess),
    fullRange: !!tags.fullRange && ((tags.matrix ? hdr : untagged)?.fullRange ?? true),
    isCapped: untagged.isCapped,
  };
  return {
    correction: between(used, { matrix: await matrixOf(file), fullRange: !!fullRange }),
    // A browser that did more to the HDR clip than apply a matrix maps gamut and tones by itself.
    colorSpace: hdr && { primaries, transfer },
  };
}

/** From the RGB of one reading to that of another, unless they are as good as the same. */
function between(used: Reading, wanted: Reading): FrameOptions['correction'] {
  const [from, to] = [conversionOf(used), conversionOf(wanted)];
  if ([...from.matrix].every((weight, at) => Math.abs(weight - to.matrix[at]!) < NEGLIGIBLE)) return;
  const matrix = mat3.multiply(mat3.create(), to.matrix, mat3.invert(mat3.create(), from.matrix)!);
  const offset = vec3.subtract(
    vec3.create(),
    to.offset,
    vec3.transformMat3(vec3.create(), from.offset, matrix),
  );
  return { matrix: [...matrix], offset: [...offset] };
}
