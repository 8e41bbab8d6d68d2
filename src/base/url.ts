/** An address that cannot be resolved stays as it is, for whoever loads it to complain of. */
export function absoluteUrl(address: string, base?: string): string {
  try {
    return new URL(address, base).href;
  } catch {
    return address;
  }
}
