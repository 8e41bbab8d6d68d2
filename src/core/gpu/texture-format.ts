interface FormatInfo {
  readonly storage: 'R8' | 'RG8' | 'RGBA8' | 'R16F' | 'RG16F' | 'RGBA16F' | 'RG32F' | 'RGBA32F' | 'RGBA32UI';
  readonly channels: 'RED' | 'RG' | 'RGBA' | 'RGBA_INTEGER';
  readonly type: 'UNSIGNED_BYTE' | 'HALF_FLOAT' | 'FLOAT' | 'UNSIGNED_INT';
  readonly bytes: number;
}

export const TEXTURE_FORMATS = {
  r8: { storage: 'R8', channels: 'RED', type: 'UNSIGNED_BYTE', bytes: 1 },
  rg8: { storage: 'RG8', channels: 'RG', type: 'UNSIGNED_BYTE', bytes: 2 },
  rgba8: { storage: 'RGBA8', channels: 'RGBA', type: 'UNSIGNED_BYTE', bytes: 4 },
  // Mipmapped. Its smaller levels are renewed after each pass that draws it.
  rgba8mip: { storage: 'RGBA8', channels: 'RGBA', type: 'UNSIGNED_BYTE', bytes: 6 },
  r16f: { storage: 'R16F', channels: 'RED', type: 'HALF_FLOAT', bytes: 2 },
  rg16f: { storage: 'RG16F', channels: 'RG', type: 'HALF_FLOAT', bytes: 4 },
  rgba16f: { storage: 'RGBA16F', channels: 'RGBA', type: 'HALF_FLOAT', bytes: 8 },
  rg32f: { storage: 'RG32F', channels: 'RG', type: 'FLOAT', bytes: 8 },
  rgba32f: { storage: 'RGBA32F', channels: 'RGBA', type: 'FLOAT', bytes: 16 },
  rgba32ui: { storage: 'RGBA32UI', channels: 'RGBA_INTEGER', type: 'UNSIGNED_INT', bytes: 16 },
} as const satisfies Record<string, FormatInfo>;

export type TextureFormat = keyof typeof TEXTURE_FORMATS;
/** The formats that a pass can draw into. */
export type RenderFormat = 'rgba8' | 'rgba8mip' | 'rgba16f' | 'rgba32f';
