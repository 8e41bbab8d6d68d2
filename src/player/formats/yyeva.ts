import { sizeOf } from '../../base/geometry.js';
import type { Field } from './field.js';
import { MAX_SLOT_SIDE, type Metadata } from './metadata.js';
import { readSlotTable, type Dialect } from './slot-table.js';

const DIALECT: Dialect = {
  id: 'effectId',
  name: 'effectTag',
  type: 'effectType',
  frameNumber: 'frameIndex',
  placements: 'data',
  at: 'renderFrame',
  mask: 'outputFrame',
  slot(entry) {
    const [color, fontSize] = [entry.get('fontColor'), entry.get('fontSize')];
    const textAlign = entry.get('textAlign').among({ left: 'left', right: 'right' } as const);
    return {
      width: entry.get('effectWidth').length(MAX_SLOT_SIDE),
      height: entry.get('effectHeight').length(MAX_SLOT_SIDE),
      fit: entry.get('scaleMode').among({ aspectFit: 'contain', aspectFill: 'cover' } as const) ?? 'fill',
      ...(color.present && { color: color.text() }),
      ...(fontSize.present && fontSize.number() > 0 && { fontSize: fontSize.number() }),
      ...(textAlign && { textAlign }),
    };
  },
};

export function readYyeva(json: Field): Metadata {
  const header = json.get('descript');
  const colorRect = header.get('rgbFrame').rect();
  return {
    format: 'yyeva',
    frameSize: [header.get('width').length(), header.get('height').length()],
    size: sizeOf(colorRect),
    colorRect,
    alphaRect: header.get('alphaFrame').rect(),
    table: readSlotTable(json.get('effect'), json.get('datas'), DIALECT),
  };
}
