/** Whether an `AudioData` may be read. In WebKitGTK trying it crashes the page, so no probe can tell. */
export function readsAudioData(): boolean {
  return !/Linux.*AppleWebKit(?!.*Chrom)/.test(globalThis.navigator?.userAgent ?? '');
}
