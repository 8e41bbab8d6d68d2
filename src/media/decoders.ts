import { lazy } from '../base/lazy.js';
import type { DecoderClass } from './decode/decoder.js';
import type { DecoderLoader } from './decode/stream.js';
import type { Decoding } from './decode/driver.js';
import type { Uploading } from './frames/upload-target.js';
import { isH265 } from './h265/packet-units.js';
import { BrowserDecoder } from './webcodecs/browser-decoder.js';
import { frameImporter } from './webcodecs/import-frame.js';

/** What a stream's owner may say about how it is decoded. */
export interface DecodingOptions {
  /** This one or none. By default the platform's, and then the WASM one. */
  readonly decoder?: 'native' | 'wasm' | DecoderClass;
  readonly uploading: Uploading;
  /** The platform's own, if it is not the browser's. */
  readonly native?: DecoderClass;
}

const loadWasm: DecoderLoader = async (config) =>
  isH265(config) ? (await lazy('H.265', import('./h265/software-decoder.js'))).SoftwareDecoder : undefined;

/** All that a `DecoderDriver` needs, for a file or a live stream. */
export function decodingBy({ decoder, uploading, native = BrowserDecoder }: DecodingOptions): Decoding {
  const named = { native: () => native, wasm: loadWasm };
  return {
    decoders: decoder ? [typeof decoder === 'string' ? named[decoder] : () => decoder] : Object.values(named),
    importerFor: (format) => frameImporter(format, uploading),
  };
}
