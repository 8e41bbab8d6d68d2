// Notes all that a page takes from the browser and has to give back. For the leak test and the soak.

const GL_KINDS = [
  'Buffer',
  'Framebuffer',
  'Program',
  'Renderbuffer',
  'Sampler',
  'Shader',
  'Texture',
  'VertexArray',
];
const CODECS = ['VideoDecoder', 'VideoEncoder', 'AudioDecoder', 'AudioEncoder'];
const OBSERVERS = ['ResizeObserver', 'MutationObserver', 'IntersectionObserver'];

/** The innermost line of the library, or of its demuxer, that led to this call. */
function caller() {
  return /\/(src\/|deps\/mediabunny)[^\n)]*/.exec(new Error().stack)?.[0];
}

/** Listeners on an AbortSignal count only if it is one of `signals`: the others go with their signals. */
export function openLedger(signals = []) {
  const entries = new Map();
  const kinds = new Set();
  const undo = [];
  const note = (kind, key, isOpen = () => true, where = caller()) => {
    if (key) entries.set(key, { kind, isOpen, where });
    kinds.add(kind);
    return key;
  };
  const replace = (owner, name, handler) => {
    const original = owner[name];
    owner[name] = new Proxy(original, handler);
    undo.push(() => (owner[name] = original));
  };
  const wrap = (owner, name, around) =>
    replace(owner, name, {
      apply: (original, self, args) => around((...given) => original.apply(self, given), self, ...args),
    });
  const wrapNew = (name, around) =>
    replace(globalThis, name, {
      construct: (original, args, target) =>
        around((...given) => Reflect.construct(original, given, target), ...args),
    });
  const endedBy = (owner, name, keyOf = (self, key) => key) =>
    wrap(owner, name, (call, self, ...args) => (entries.delete(keyOf(self, ...args)), call(...args)));

  const { prototype: gl } = WebGL2RenderingContext;
  const losses = new WeakMap();
  for (const [create, kind] of [...GL_KINDS.map((kind) => [`create${kind}`, kind]), ['fenceSync', 'Sync']]) {
    wrap(gl, create, (call, context, ...args) => {
      if (!losses.has(context)) {
        losses.set(context, 0);
        const count = () => losses.set(context, losses.get(context) + 1);
        listen.call(context.canvas, 'webglcontextlost', count);
      }
      const made = losses.get(context);
      const isOpen = () => !context.isContextLost() && losses.get(context) === made;
      return context.isContextLost() ? call(...args) : note(`GL ${kind}`, call(...args), isOpen);
    });
    endedBy(gl, `delete${kind}`);
  }

  const noteFrame = (frame) => note('VideoFrame', frame, () => frame.codedWidth);
  wrap(VideoFrame.prototype, 'clone', (call) => noteFrame(call()));
  wrap(ReadableStreamDefaultReader.prototype, 'read', async (call) => {
    const read = await call();
    if (read.value instanceof VideoFrame) noteFrame(read.value);
    return read;
  });
  wrapNew('VideoFrame', (create, ...args) => noteFrame(create(...args)));
  for (const name of CODECS) {
    wrapNew(name, (create, { output, error }) => {
      const deliver = (made, ...rest) => output(made instanceof VideoFrame ? noteFrame(made) : made, ...rest);
      const codec = create({ output: deliver, error });
      return note(name, codec, () => codec.state !== 'closed');
    });
  }
  wrap(globalThis, 'createImageBitmap', async (call, _, ...args) => {
    const where = caller();
    const bitmap = await call(...args);
    return where ? note('ImageBitmap', bitmap, () => bitmap.width, where) : bitmap;
  });

  wrapNew('Worker', (create, ...args) => note('worker', create(...args)));
  endedBy(Worker.prototype, 'terminate', (worker) => worker);
  wrap(URL, 'createObjectURL', (call, _, blob) => note('object URL', call(blob)));
  endedBy(URL, 'revokeObjectURL');
  for (const name of OBSERVERS) {
    wrapNew(name, (create, ...args) => (caller() ? note('observer', create(...args)) : create(...args)));
    endedBy(globalThis[name].prototype, 'disconnect', (observer) => observer);
  }

  for (const [start, stop, repeats] of [
    ['setTimeout', 'clearTimeout'],
    ['setInterval', 'clearInterval', true],
    ['requestAnimationFrame', 'cancelAnimationFrame'],
  ]) {
    wrap(globalThis, start, (call, _, run, ...args) => {
      const id = call((...given) => (repeats || entries.delete(start + id), run(...given)), ...args);
      if (caller()) note('timer', start + id);
      return id;
    });
    endedBy(globalThis, stop, (_, id) => start + id);
  }

  const { addEventListener: listen } = EventTarget.prototype;
  const listeners = new WeakMap();
  wrap(EventTarget.prototype, 'addEventListener', (call, target = globalThis, type, listener, options) => {
    const counts = target instanceof AbortSignal ? signals.includes(target) : !options?.once;
    if (counts && caller()) {
      // A closed codec fires nothing, and takes its listeners with it.
      const codec = CODECS.includes(target.constructor.name) && new WeakRef(target);
      const isOpen = () =>
        !options?.signal?.aborted && !(codec && (codec.deref()?.state ?? 'closed') === 'closed');
      const key = note('listener', { type, listener }, isOpen);
      listeners.set(target, [...(listeners.get(target) ?? []).filter((each) => entries.has(each)), key]);
    }
    call(type, listener, options);
  });
  endedBy(EventTarget.prototype, 'removeEventListener', (target = globalThis, type, listener) =>
    listeners.get(target)?.find((key) => entries.has(key) && key.type === type && key.listener === listener),
  );

  return {
    /** Every kind that was ever taken. */
    kinds,
    /** How many of each kind are outstanding. `byLine` adds where they were taken. */
    outstanding(byLine = false) {
      const counts = {};
      for (const [key, { kind, isOpen, where }] of entries) {
        const name = byLine ? `${kind} ${where}` : kind;
        if (isOpen()) counts[name] = (counts[name] ?? 0) + 1;
        else entries.delete(key);
      }
      return counts;
    },
    close: () => undo.reverse().forEach((restore) => restore()),
  };
}
