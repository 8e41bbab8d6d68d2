// Mid-grey intra pictures, which stand in for references that a stream was joined too late to have. They are what
// section 8.3.3 of H.265 has a decoder generate. As real pictures, they let any decoder start, a browser's included.
import { BitWriter } from './bit-writer.js';
import { binModel, CabacWriter } from './cabac-writer.js';
import { CRA, PPS, TRAIL_R } from './nal-units.js';
import type { SequenceSet } from './parameter-sets.js';
import { I_SLICE, type SliceHeader } from './slice-header.js';

/** The units of one picture for each that this slice refers to, of which the first is a key picture. */
export function standInsFor({ sequence, picture, orderLsb, references }: SliceHeader): Uint8Array[][] {
  const setId = picture.id === 63 ? 62 : 63;
  const orders = references.map(({ delta }) => orderLsb + delta).sort((a, b) => a - b);
  return orders.map((_, index) => {
    const writer = writeSliceHeader(sequence, setId, orders.slice(0, index + 1));
    writeGreyBlocks(new CabacWriter(writer), sequence);
    return index ? [writer.finish()] : [plainPictureSet(setId, sequence.id), writer.finish()];
  });
}

/** With every optional tool off. */
function plainPictureSet(id: number, sequenceId: number): Uint8Array {
  const writer = new BitWriter(PPS).numbers(id, sequenceId);
  return writer.bits(7).numbers(0, 0, 0).bits(3).numbers(0, 0).bits(10).numbers(0).bits(2).finish();
}

/** The picture's POC is the last of `orders`, and it keeps the others as references. */
function writeSliceHeader(sequence: SequenceSet, setId: number, orders: number[]): BitWriter {
  const { orderBits, referenceSets, longTermPictures, temporalMotion, sao } = sequence;
  const isKey = orders.length === 1;
  const writer = new BitWriter(isKey ? CRA : TRAIL_R).bits(1, 1).bits(Number(isKey));
  writer.numbers(setId, I_SLICE).bits(orderBits, orders.at(-1));
  // A reference set of its own, which is not predicted from another.
  writer.bits(referenceSets.length ? 2 : 1).numbers(orders.length - 1, 0);
  for (let at = orders.length - 1; at > 0; at--) writer.numbers(orders[at]! - orders[at - 1]! - 1).bits(1);
  if (longTermPictures) writer.numbers(...(longTermPictures.length ? [0, 0] : [0]));
  return writer
    .bits(Number(temporalMotion) + 2 * Number(sao))
    .numbers(0)
    .align();
}

/** Planar prediction from no neighbours is mid-grey, so every block is as large as it can be and has no residual. */
function writeGreyBlocks(cabac: CabacWriter, sequence: SequenceSet): void {
  const { codedSize, sizeInCtbs, codingBlocks, transformBlocks, intraTransformDepth, pcmBlocks } = sequence;
  const [split, partMode, usesLikelyMode, chromaMode, chromaResidual] = [139, 184, 184, 63, 94].map(binModel);
  const transformSplits = [153, 138, 138].map(binModel);
  const lumaResiduals = [111, 141].map(binModel);

  function transformTree(log2: number, depth: number): void {
    const mustSplit = log2 > transformBlocks[1];
    if (!mustSplit && log2 > transformBlocks[0] && depth < intraTransformDepth)
      cabac.bin(transformSplits[5 - log2]!, 0);
    if (!depth) for (let plane = 0; plane < 2; plane++) cabac.bin(chromaResidual!, 0);
    if (mustSplit) for (let part = 0; part < 4; part++) transformTree(log2 - 1, depth + 1);
    else cabac.bin(lumaResiduals[depth ? 0 : 1]!, 0);
  }

  function codingTree(x: number, y: number, log2: number): void {
    if (x >= codedSize[0] || y >= codedSize[1]) return;
    const side = 2 ** log2;
    if (log2 > codingBlocks[0] && (x + side > codedSize[0] || y + side > codedSize[1])) {
      for (const part of [0, 1, 2, 3])
        codingTree(x + ((part & 1) * side) / 2, y + ((part >> 1) * side) / 2, log2 - 1);
      return;
    }
    if (log2 > codingBlocks[0]) cabac.bin(split!, 0);
    else cabac.bin(partMode!, 1);
    if (pcmBlocks && log2 >= pcmBlocks[0] && log2 <= pcmBlocks[1]) cabac.terminate(false);
    cabac.bin(usesLikelyMode!, 1);
    cabac.bypassZero();
    cabac.bin(chromaMode!, 0);
    transformTree(log2, 0);
  }

  const [columns, rows] = sizeInCtbs;
  const log2 = codingBlocks[1];
  for (let ctb = 0; ctb < columns * rows; ctb++) {
    codingTree((ctb % columns) << log2, Math.floor(ctb / columns) << log2, log2);
    cabac.terminate(ctb === columns * rows - 1);
  }
}
