import { decodingBy, type DecodingOptions } from './decoders.js';
import { LiveStream, type LiveHost, type LiveOptions } from './h265/live-stream.js';

/** All that a live H.265 source loads on first need. */
export function openLiveH265(
  host: LiveHost,
  options: Omit<LiveOptions, 'decoding'> & DecodingOptions,
): LiveStream {
  return new LiveStream(host, { ...options, decoding: decodingBy(options) });
}
