/** For what no probe can tell: faults that crash or freeze the page, and that it calls any renderer "Apple GPU". */
export function isWebKitGtk(): boolean {
  return /Linux.*AppleWebKit(?!.*Chrom)/.test(globalThis.navigator?.userAgent ?? '');
}
