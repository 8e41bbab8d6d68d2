import { sameNumbers, wholeRect } from '../base/geometry.js';
import { GraphNode, latest, type Composite, type Description, type Inputs } from '../core/index.js';

/**
 * A scene's picture. A scene is always drawn into a framebuffer, but most frames of an edit are one clip that fills it.
 * This then gives that layer's own stage, which can share a draw with whatever reads it.
 */
export class Flattened extends GraphNode {
  constructor() {
    super('flattened', 1);
  }

  protected describe([image]: Inputs): Description {
    const { layers = [], covered, size } = (image ?? {}) as Partial<Composite>;
    const only = covered && layers.length === 1 ? layers[0]! : undefined;
    const fills = only && !only.stage.geometry && sameNumbers(latest(only).at, wholeRect(size!));
    return { image: fills ? only.stage : image };
  }
}
