// What gets pushed in place of raw H.265.

export type ForeignFormat = 'H.264' | 'MPEG-TS or MPEG-PS' | 'FLV' | 'MP4';

const H264_PROFILES = [66, 77, 88, 100, 110, 122, 244];

/** By the first bytes of a stream. */
export function containerOf(start: Uint8Array): ForeignFormat | undefined {
  const text = String.fromCharCode(...start.subarray(0, 8));
  if (text.startsWith('FLV\x01')) return 'FLV';
  if (/^(ftyp|styp|moof)/.test(text.slice(4))) return 'MP4';
}

/** By what follows a start code, so a stream that is joined late is told too. Neither can begin a real H.265 unit. */
export function formatOfUnit([first = 0, second = 0, , fourth = 0]: Uint8Array): ForeignFormat | undefined {
  // The PES header of a video stream.
  if (first >> 4 === 0xe && fourth >> 6 === 2) return 'MPEG-TS or MPEG-PS';
  // A sequence parameter set.
  if ((first & 0x9f) === 7 && H264_PROFILES.includes(second)) return 'H.264';
}
