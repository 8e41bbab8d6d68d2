import { ALPHA_SIDES } from './detect.js';
import type { Field } from './field.js';
import { MAX_SLOT_SIDE, type Metadata } from './metadata.js';
import { readSlotTable, type Dialect } from './slot-table.js';

const DIALECT: Dialect = {
  id: 'srcId',
  name: 'srcTag',
  type: 'srcType',
  frameNumber: 'i',
  placements: 'obj',
  at: 'frame',
  mask: 'mFrame',
  slot(entry) {
    const color = entry.get('color');
    return {
      width: entry.get('w').length(MAX_SLOT_SIDE),
      height: entry.get('h').length(MAX_SLOT_SIDE),
      fit: entry.get('fitType').among({ centerFull: 'reveal' } as const) ?? 'fill',
      ...(color.present && { color: color.text() }),
      ...entry.get('style').among({ b: { bold: true } }),
    };
  },
};

export function readVap(json: Field): Metadata {
  const info = json.get('info');
  const table = readSlotTable(json.get('src'), json.get('frame'), DIALECT);
  const frameCount = info.get('f');
  const alphaSide = ALPHA_SIDES.find((side) => side === json.get('alphaSide').value);
  return {
    ...(alphaSide ? { format: 'plain', alphaSide } : { format: 'vap' }),
    frameSize: [info.get('videoW').length(), info.get('videoH').length()],
    size: [info.get('w').length(), info.get('h').length()],
    colorRect: info.get('rgbFrame').rect(),
    alphaRect: info.get('aFrame').rect(),
    // The table leaves out the frames that have no slots, so it may end early.
    table: frameCount.present ? { ...table, length: Math.max(table.length, frameCount.number()) } : table,
  };
}
