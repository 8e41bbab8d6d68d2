/** The types of NAL unit that matter here, from table 7-1 of H.265. */
export const [RADL_N, RASL_N, RASL_R, BLA_W_LP, IDR_W_RADL, IDR_N_LP, CRA] = [6, 8, 9, 16, 19, 20, 21];
export const [VPS, SPS, PPS, END_OF_SEQUENCE, END_OF_STREAM] = [32, 33, 34, 36, 37];
export const [TRAIL_R, DELIMITER, PREFIX_SEI] = [1, 35, 39];

export function typeOf(unit: Uint8Array): number {
  return (unit[0]! >> 1) & 63;
}

/** Other layers hold a second view or an alpha plane. */
export function isBaseLayer(unit: Uint8Array): boolean {
  return unit.length > 1 && !(unit[0]! & 1) && unit[1]! < 8;
}

export function layerOf(unit: Uint8Array): number {
  return ((unit[0]! & 1) << 5) | (unit[1]! >> 3);
}

export function subLayerOf(unit: Uint8Array): number {
  return (unit[1]! & 7) - 1;
}

export function isSlice(unit: Uint8Array): boolean {
  return typeOf(unit) <= RASL_R || isKeySlice(unit);
}

export function isKeySlice(unit: Uint8Array): boolean {
  return typeOf(unit) >= BLA_W_LP && typeOf(unit) <= CRA;
}

/** Whether later pictures take the high bits of their order count from this slice's. */
export function isOrderAnchor(slice: Uint8Array): boolean {
  const type = typeOf(slice);
  return !subLayerOf(slice) && (isKeySlice(slice) || (type % 2 === 1 && type < RADL_N));
}

/** The memory that a unit takes. Each costs some of its own, however short it is. */
export function costOf(unit: Uint8Array): number {
  return unit.length + 1024;
}

export function costOfAll(units: readonly Uint8Array[]): number {
  return units.reduce((sum, unit) => sum + costOf(unit), 0);
}

export function toAnnexB(units: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(units.reduce((sum, unit) => sum + 4 + unit.length, 0));
  let at = 0;
  for (const unit of units) {
    bytes[at + 3] = 1;
    bytes.set(unit, at + 4);
    at += 4 + unit.length;
  }
  return bytes;
}

/** The units of a container's packet, each of which follows its length. */
export function splitPacket(packet: Uint8Array, lengthBytes: number): Uint8Array[] {
  const units = [];
  for (let at = 0; at < packet.length; at += lengthBytes + units.at(-1)!.length)
    units.push(unitAt(packet, at, lengthBytes));
  return units;
}

/** What a container says of its H.265 track, in an `hvcC` record. */
export function readRecord(record: Uint8Array): { lengthBytes: number; units: Uint8Array[] } {
  const units = [];
  for (let lists = record[22]!, at = 23; lists > 0; lists--) {
    let count = (record[at + 1]! << 8) | record[at + 2]!;
    for (at += 3; count > 0; count--, at += 2 + units.at(-1)!.length) units.push(unitAt(record, at, 2));
  }
  return { lengthBytes: (record[21]! & 3) + 1, units };
}

/** A copy of an `hvcC` record, with these units in place of its own. */
export function writeRecord(model: Uint8Array, units: readonly Uint8Array[]): Uint8Array {
  const lists = [...new Set(units.map(typeOf))].map((type) => {
    const members = units.filter((unit) => typeOf(unit) === type);
    const entries = members.flatMap((unit) => [unit.length >> 8, unit.length, ...unit]);
    return [type, members.length >> 8, members.length, ...entries];
  });
  return Uint8Array.from([...model.subarray(0, 22), lists.length, ...lists.flat()]);
}

function unitAt(bytes: Uint8Array, at: number, lengthBytes: number): Uint8Array {
  const start = at + lengthBytes;
  const end = start + bytes.subarray(at, start).reduce((length, byte) => length * 256 + byte, 0);
  if (end > bytes.length) throw new RangeError('A NAL unit is cut short.');
  return bytes.subarray(start, end);
}
