/** The types of unit, by table 7-1 of H.264. */
export const SLICE = 1;
export const IDR_SLICE = 5;
export const SEI = 6;
export const SPS = 7;
export const PPS = 8;
export const DELIMITER = 9;

export const typeOf = (unit: Uint8Array): number => unit[0]! & 31;

export const isSlice = (unit: Uint8Array): boolean => typeOf(unit) === SLICE || typeOf(unit) === IDR_SLICE;
