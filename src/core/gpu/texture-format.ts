/** Each gives the names of GL's constants, or the value of an extension's. */
export const TEXTURE_FORMATS = {
  r8: { storage: 'R8', channels: 'RED', type: 'UNSIGNED_BYTE', bytes: 1 },
  rg8: { storage: 'RG8', channels: 'RG', type: 'UNSIGNED_BYTE', bytes: 2 },
  rgba8: { storage: 'RGBA8', channels: 'RGBA', type: 'UNSIGNED_BYTE', bytes: 4 },
  // Mipmapped. Its smaller levels are renewed after each pass that draws it.
  rgba8mip: { storage: 'RGBA8', channels: 'RGBA', type: 'UNSIGNED_BYTE', bytes: 6 },
  // Drawn and read as linear light.
  rgba8srgb: { storage: 'SRGB8_ALPHA8', channels: 'RGBA', type: 'UNSIGNED_BYTE', bytes: 4 },
  // Defined anew by each upload. Only so does Safari keep a video's frame on the GPU.
  video: { storage: 'RGBA8', channels: 'RGBA', type: 'UNSIGNED_BYTE', bytes: 4 },
  // EXT_texture_norm16's.
  r16: { storage: 0x822a, channels: 'RED', type: 'UNSIGNED_SHORT', bytes: 2 },
  rg16: { storage: 0x822c, channels: 'RG', type: 'UNSIGNED_SHORT', bytes: 4 },
  r16f: { storage: 'R16F', channels: 'RED', type: 'HALF_FLOAT', bytes: 2 },
  rg16f: { storage: 'RG16F', channels: 'RG', type: 'HALF_FLOAT', bytes: 4 },
  rgba16f: { storage: 'RGBA16F', channels: 'RGBA', type: 'HALF_FLOAT', bytes: 8 },
  r32f: { storage: 'R32F', channels: 'RED', type: 'FLOAT', bytes: 4 },
  rg32f: { storage: 'RG32F', channels: 'RG', type: 'FLOAT', bytes: 8 },
  rgba32f: { storage: 'RGBA32F', channels: 'RGBA', type: 'FLOAT', bytes: 16 },
  rgba32ui: { storage: 'RGBA32UI', channels: 'RGBA_INTEGER', type: 'UNSIGNED_INT', bytes: 16 },
} as const;

export type TextureFormat = keyof typeof TEXTURE_FORMATS;
/** The formats that a pass can draw into. */
export type RenderFormat = 'rgba8' | 'rgba8mip' | 'rgba8srgb' | 'rgba16f' | 'rgba32f';
