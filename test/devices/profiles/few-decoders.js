/** A device whose hardware runs one video decoder at a time. It refuses more as Chromium does, and counts them. */
export function fewDecoders() {
  const open = new Set();
  globalThis.refusedDecoders = 0;
  globalThis.VideoDecoder = class extends VideoDecoder {
    #error;
    #isRefused = false;

    constructor({ output, error }) {
      super({ output, error });
      this.#error = error;
    }

    configure(config) {
      super.configure(config);
      for (const other of open) if (other.state === 'closed') open.delete(other);
      if (open.has(this) || !open.size) return void open.add(this);
      globalThis.refusedDecoders++;
      this.#isRefused = true;
      // The refusal comes once the decoder has tried to start.
      this.refusal = new Promise((resolve) => setTimeout(resolve)).then(() => {
        const error = new DOMException('Too many decoders in use.', 'QuotaExceededError');
        if (this.state !== 'closed') {
          super.close();
          this.#error(error);
        }
        return error;
      });
    }

    decode(chunk) {
      if (!this.#isRefused || this.state === 'closed') super.decode(chunk);
    }

    async flush() {
      if (this.#isRefused) throw await this.refusal;
      return super.flush();
    }
  };
}
