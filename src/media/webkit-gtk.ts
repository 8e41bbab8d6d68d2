/** For the faults that crash or freeze the page, which no probe can tell. */
export function isWebKitGtk(): boolean {
  return /Linux.*AppleWebKit(?!.*Chrom)/.test(globalThis.navigator?.userAgent ?? '');
}
