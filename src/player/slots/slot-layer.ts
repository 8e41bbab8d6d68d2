import { abortable } from '../../base/abort.js';
import { coded, FramepipeError, show } from '../../base/errors.js';
import type { Rect } from '../../base/geometry.js';
import { GraphNode, type Description, type Inputs } from '../../core/index.js';
import type { SlotPlacement, SlotTable } from '../formats/metadata.js';
import { drawSlots, extentOf, MAX_FILLED_SLOTS, type Extent } from './draw-slots.js';
import { keyFor, loadSlot, type SlotContent, type SlotValue, type SlotValues } from './slot-value.js';

/** The animation and the packed frame come first. */
const FIRST_SLOT = 2;

/** Lays a file's slots over its animation. A slot that is empty, or has no frame yet, is left out. */
export class SlotLayer extends GraphNode {
  private readonly extent: Extent | undefined;
  private readonly contents: (SlotContent | undefined)[] = [];
  private readonly loads: AbortController[] = [];
  private placements: readonly SlotPlacement[] = [];

  constructor(
    private readonly table: SlotTable,
    /** Told whenever a slot has been filled, or has failed. */
    private readonly settled: (name: string, error?: FramepipeError) => void,
  ) {
    super('Slots', FIRST_SLOT + table.slots.length);
    this.extent = extentOf(table);
  }

  /** Where its slots lie on this frame. */
  get areas(): Rect[] {
    return this.placements.map(({ at }) => at);
  }

  /** Call in the task that uploaded the frame. */
  showFrame(index: number, isLast: boolean): void {
    if (!this.extent) return;
    // Some exporters write one frame more than their table has. Its slots must not vanish.
    const { frames, length } = this.table;
    this.placements = frames.get(isLast && index === length ? index - 1 : index) ?? [];
    if (this.contents.some(Boolean)) this.updateParameters();
  }

  /** Resolves when every slot named is filled, has failed or was given something newer. It never rejects. */
  async fill(values: SlotValues): Promise<void> {
    for (const name of this.table.undrawable) {
      const key = keyFor(name, values);
      if (key === undefined || (values[key] ?? '') === '') continue;
      const problem = `Slot ${show(name)} is empty. Its type in the file must be 'img' or 'txt': export the gift again.`;
      this.settled(name, new FramepipeError('UNSUPPORTED', problem));
    }
    const loads = this.table.slots.map(async (slot, index) => {
      const key = keyFor(slot.name, values);
      if (key !== undefined) await this.load(index, values[key]);
    });
    await Promise.all(loads);
  }

  override dispose(): void {
    super.dispose();
    this.loads.forEach((load) => load.abort());
    this.contents.splice(0).forEach(release);
  }

  protected describe([animation, frame, ...contents]: Inputs): Description {
    const { extent, placements, table } = this;
    if (!animation || !frame || !extent) return { image: animation };
    return { image: drawSlots({ animation, frame, contents, extent, placements, slots: table.slots }) };
  }

  private async load(index: number, value: SlotValue): Promise<void> {
    const slot = this.table.slots[index]!;
    this.loads[index]?.abort();
    const { signal } = (this.loads[index] = new AbortController());
    let content: SlotContent | undefined;
    try {
      content = await abortable(
        signal,
        () => loadSlot(value, slot, { context: this.context!, signal }),
        release,
      );
      if (signal.aborted) return release(content);
      this.put(index, content);
      this.settled(slot.name);
    } catch (cause) {
      release(content);
      if (signal.aborted) return;
      // What was there before belongs to somebody else's gift.
      this.put(index, undefined);
      const { code, message } = coded(cause, 'INVALID_ARGUMENT', 'Pass text, a picture or a node.');
      this.settled(
        slot.name,
        new FramepipeError(code, `Slot ${show(slot.name)} is empty. ${message}`, { cause }),
      );
    }
  }

  private put(index: number, content: SlotContent | undefined): void {
    const before = this.contents[index];
    if (content && !before && this.contents.filter(Boolean).length >= MAX_FILLED_SLOTS)
      throw new FramepipeError('TOO_LARGE', `Fill at most ${MAX_FILLED_SLOTS} slots of a gift.`);
    content?.node.addTarget(this, FIRST_SLOT + index);
    this.contents[index] = content;
    if (!before) return;
    if (!content) {
      // That empties every input that the node fed, and it may fill other slots too.
      before.node.removeTarget(this);
      this.contents.forEach((other, at) => {
        if (other?.node === before.node && !other.node.disposed) other.node.addTarget(this, FIRST_SLOT + at);
      });
    }
    release(before);
  }
}

function release(content: SlotContent | undefined): void {
  if (content?.owned) content.node.dispose();
}
