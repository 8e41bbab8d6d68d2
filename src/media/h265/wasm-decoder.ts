import type { Allocate, Picture, PictureDecoder } from './picture.js';

type Native = (...args: number[]) => number;

/** What the binary of `@hevcjs/core` exports. */
type Exports = Record<
  | `hevc_decoder_${'create' | 'feed' | 'flush' | 'get_drained_frame'}`
  | 'malloc'
  | 'free'
  | 'emscripten_stack_init'
  | '__wasm_call_ctors',
  Native
> & { memory: WebAssembly.Memory; __indirect_function_table: WebAssembly.Table };

/** The decoder's description of a picture, as 32-bit words. */
type PictureFields = [
  y: number,
  u: number,
  v: number,
  width: number,
  height: number,
  lumaStride: number,
  chromaStride: number,
  chromaWidth: number,
  chromaHeight: number,
  bits: number,
];

const PAGE_BYTES = 2 ** 16;

/**
 * The H.265 decoder of `@hevcjs/core`, in a memory of its own. After any failure it is thrown away whole, so it
 * needs none of the C++ exception handling that the package's own loader provides.
 */
export class WasmDecoder implements PictureDecoder {
  private readonly native: Exports;
  private readonly handle: number;
  private readonly fields: number;

  constructor(
    binary: WebAssembly.Module,
    private readonly allocate: Allocate = (length) => new Uint8Array(length),
  ) {
    const imports: Record<string, WebAssembly.ModuleImports> = {};
    for (const { module, name } of WebAssembly.Module.imports(binary))
      (imports[module] ??= {})[name] = this.importNamed(name);
    this.native = new WebAssembly.Instance(binary, imports).exports as Exports;
    this.native.emscripten_stack_init();
    this.native.__wasm_call_ctors();
    this.handle = this.native.hevc_decoder_create();
    this.fields = this.native.malloc(48);
  }

  /**
   * Starting at a key picture whose POC is not 0, the decoder forgets that count, and may then predict from the
   * wrong pictures. Meeting it a second time, in mid-stream, it keeps the count.
   */
  static startingAt(
    key: { readonly bytes: Uint8Array; readonly isOpenKey: boolean },
    binary: WebAssembly.Module,
    allocate?: Allocate,
  ): WasmDecoder {
    const decoder = new WasmDecoder(binary, allocate);
    if (key.isOpenKey) decoder.decode(key.bytes);
    return decoder;
  }

  decode(bytes: Uint8Array): Picture | undefined {
    const { native, handle } = this;
    const address = native.malloc(bytes.length) || fail();
    new Uint8Array(native.memory.buffer).set(bytes, address);
    if (native.hevc_decoder_feed(handle, address, bytes.length)) fail();
    native.free(address);
    // This gives the picture at once, and keeps it as a reference.
    if (native.hevc_decoder_flush(handle)) fail();
    return native.hevc_decoder_get_drained_frame(handle, 0, this.fields) ? undefined : this.copyOut();
  }

  private importNamed(name: string): Native {
    if (name.startsWith('invoke_')) {
      const functions: Native[] = [];
      return (index, ...args) =>
        (functions[index] ??= this.native.__indirect_function_table.get(index) as Native)(...args);
    }
    if (name !== 'emscripten_resize_heap') return fail;
    return (bytes) => {
      const { memory } = this.native;
      memory.grow(Math.ceil(((bytes >>> 0) * 1.1 - memory.buffer.byteLength) / PAGE_BYTES));
      return 1;
    };
  }

  private copyOut(): Picture {
    const { buffer } = this.native.memory;
    const [y, u, v, width, height, lumaStride, chromaStride, chromaWidth, chromaHeight, bits] = [
      ...new Uint32Array(buffer, this.fields, 10),
    ] as PictureFields;
    const heap = new Uint16Array(buffer);
    const samples = width * height + 2 * chromaWidth * chromaHeight;
    const data = this.allocate(bits > 8 ? 2 * samples : samples);
    const out = bits > 8 ? new Uint16Array(data.buffer) : data;
    let to = 0;
    const copyPlane = (address: number, columns: number, rows: number, stride: number): void => {
      for (let from = address / 2, row = 0; row < rows; row++, from += stride, to += columns)
        out.set(heap.subarray(from, from + columns), to);
    };
    copyPlane(y, width, height, lumaStride);
    copyPlane(u, chromaWidth, chromaHeight, chromaStride);
    copyPlane(v, chromaWidth, chromaHeight, chromaStride);
    return { format: bits > 8 ? 'I420P10' : 'I420', width, height, data };
  }
}

function fail(): never {
  throw new Error('The H.265 decoder met data that it cannot decode.');
}
