// The worker of the bundled decoder.
import { compileDecoder } from './binary.js';
import { serve } from './serve.js';
import { WasmDecoder } from './wasm-decoder.js';

serve(compileDecoder().then((binary) => (key, allocate) => WasmDecoder.startingAt(key, binary, allocate)));
