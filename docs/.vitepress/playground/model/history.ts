import { shallowReactive } from 'vue';
import type { Sketch } from './sketch.js';

const MAX_STEPS = 200;

/** The sketches that undo and redo move between. */
export class History {
  private readonly state = shallowReactive({ steps: [] as readonly Sketch[], index: -1 });
  private gesture?: string;

  /** The sketch `offset` steps from the present one. */
  at(offset: number): Sketch | undefined {
    return this.state.steps[this.state.index + offset];
  }

  /** Changes with one `gesture`, such as the drag of a slider, make one step until `endGesture`. */
  push(sketch: Sketch, gesture?: string): void {
    if (JSON.stringify(sketch) === JSON.stringify(this.at(0))) return;
    const kept = this.state.index + (gesture && gesture === this.gesture ? 0 : 1);
    this.state.steps = [...this.state.steps.slice(0, kept), sketch].slice(-MAX_STEPS);
    this.state.index = this.state.steps.length - 1;
    this.gesture = gesture;
  }

  endGesture(): void {
    this.gesture = undefined;
  }

  move(offset: number): void {
    this.state.index += offset;
    this.endGesture();
  }
}
