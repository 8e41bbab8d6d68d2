/** A copy of a PNG, GIF or baseline JPEG whose header claims another size. Without `crc32` a PNG's checksum is stale. */
export function claimingSize(file, width, height, crc32) {
  const bytes = new Uint8Array(file);
  const view = new DataView(bytes.buffer);
  const frame = bytes.findIndex((byte, at) => byte === 0xff && bytes[at + 1] === 0xc0);
  if (bytes[0] === 0x89) view.setBigUint64(16, (BigInt(width) << 32n) | BigInt(height));
  else if (bytes[0] === 0xff) view.setUint32(frame + 5, height * 0x10000 + width);
  else view.setUint32(6, height * 0x10000 + width, true);
  if (crc32) view.setUint32(29, crc32(bytes.subarray(12, 29)));
  return bytes;
}
