import { Inspector } from './inspector.js';
import * as nal from './nal-units.js';
import type { OrderReader } from './picture-order.js';

/** By 8.3.1 of H.265. `record` is the container's `hvcC`. */
export function orderReader(record?: Uint8Array): OrderReader {
  const inspector = new Inspector();
  return (units) => {
    if (record) inspector.remember(nal.readRecord(record).units);
    record = undefined;
    inspector.remember(units);
    const slice = units.find((unit) => nal.isBaseLayer(unit) && nal.isSlice(unit));
    if (!slice) return;
    const { orderLsb, sequence } = inspector.headerOf(slice);
    const [type, isKey] = [nal.typeOf(slice), nal.isKeySlice(slice)];
    return {
      lowBits: orderLsb,
      cycle: 2 ** sequence.orderBits,
      isAnchor: nal.isOrderAnchor(slice),
      startsAfresh: isKey && type !== nal.CRA,
      mayGoBack: !isKey,
    };
  };
}
