import type { Field } from './field.js';
import {
  MAX_PLACEMENTS,
  MAX_SLOTS,
  MAX_TABLE_FRAMES,
  type SlotPlacement,
  type SlotInfo,
  type SlotTable,
} from './metadata.js';

/** How one vendor spells a slot table. */
export interface Dialect {
  readonly id: string;
  readonly name: string;
  readonly type: string;
  readonly frameNumber: string;
  readonly placements: string;
  readonly at: string;
  readonly mask: string;
  /** The rest of what a slot's entry says. */
  slot(entry: Field): Omit<SlotInfo, 'name' | 'type'>;
}

const SLOT_TYPES = { img: 'image', image: 'image', txt: 'text', text: 'text' } as const;

export function readSlotTable(slotList: Field, frameList: Field, dialect: Dialect): SlotTable {
  const slots: SlotInfo[] = [];
  const undrawable: string[] = [];
  const indexOfId = new Map<string, number>();
  for (const entry of slotList.list(MAX_SLOTS)) {
    const [name, type] = [entry.get(dialect.name), entry.get(dialect.type).among(SLOT_TYPES)];
    if (type) {
      indexOfId.set(entry.get(dialect.id).text(), slots.length);
      slots.push({ name: name.text(), type, ...dialect.slot(entry) });
    } else if (name.present) undrawable.push(name.text());
  }

  const readPlacement = (entry: Field): SlotPlacement[] => {
    const slot = indexOfId.get(entry.get(dialect.id).text());
    const [at, mask] = [entry.get(dialect.at).rect(), entry.get(dialect.mask).rect()];
    if (slot === undefined || Math.min(at[2], at[3], mask[2], mask[3]) <= 0) return [];
    return [{ slot, at, mask, turned: optional(entry.get('mt')) === 90 }];
  };

  const frames = new Map<number, SlotPlacement[]>();
  let length = 0;
  for (const frame of frameList.list(MAX_TABLE_FRAMES)) {
    const index = frame.get(dialect.frameNumber).number();
    const entries = frame.get(dialect.placements).list(MAX_PLACEMENTS);
    entries.sort((a, b) => optional(a.get('z')) - optional(b.get('z')));
    frames.set(index, entries.flatMap(readPlacement));
    length = Math.max(length, index + 1);
  }
  return { slots, undrawable, frames, length };
}

function optional(field: Field): number {
  return field.present ? field.number() : 0;
}
