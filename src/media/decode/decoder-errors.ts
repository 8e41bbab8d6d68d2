// Two of WebCodecs' errors say nothing against the stream.

/** A browser may take back a decoder that has stood still for ten seconds, or whose tab is hidden. */
export function isReclaimed(error: unknown): boolean {
  return (error as Error | undefined)?.name === 'QuotaExceededError';
}

/** `isConfigSupported` is a guess. A decoder may yet be refused, as when the hardware's are all in use. */
export function isRefusal(error: unknown): boolean {
  return (error as Error | undefined)?.name === 'NotSupportedError';
}
