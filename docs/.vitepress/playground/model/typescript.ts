// Writes a sketch as a module that shows the same picture.
import { Scene, TextSource, type PresetLink, type PresetNode } from 'framepipe';
import { kindOf, originalOf, type Asset } from './assets.js';
import { customFilter, settingsOf, shaderKindOf, UNIFORMS_CODE } from './custom-filter.js';
import { FILTERS } from './examples.js';
import { literal } from './literal.js';
import { RAW_FRAME_RATE } from './raw-clip.js';
import { SAMPLES, sampleUrl } from './samples.js';
import type { Settings } from './settings.js';
import type { AssetSpec, Sketch } from './sketch.js';
import { transport } from './transport.js';

type AssetOf = (name: string) => Asset | undefined;

export interface Module {
  readonly text: string;
  /** The samples that it expects beside its page: each one's URL here, by its file's name. */
  readonly samples: ReadonlyMap<string, string>;
}

const IMPORTERS = { transition: 'fromGlTransition', shadertoy: 'fromShadertoy', isf: 'fromIsf' };

const RAW_PLAYER = `/** Loops a file of bare frames, at ${RAW_FRAME_RATE} a second. */
function playRaw(file: ArrayBuffer, layout: FrameInit): FrameSource {
  const source = new FrameSource();
  const length = frameLength(layout);
  let count = 0;
  function pushNext() {
    const bytes = new Uint8Array(file, (count * length) % file.byteLength, length);
    source.push(bytes, { ...layout, timestamp: ${1e6 / RAW_FRAME_RATE} * count++ });
  }
  pushNext();
  setInterval(pushNext, ${1000 / RAW_FRAME_RATE});
  return source;
}`;

export function toTypeScript(sketch: Sketch, assetOf: AssetOf): Module {
  const writer = new ModuleWriter(sketch, assetOf);
  return { text: writer.text(), samples: writer.samples };
}

class ModuleWriter {
  readonly samples = new Map<string, string>();
  private readonly imports = new Map<string, Set<string>>();
  private readonly counts = new Map<string, number>();
  private readonly assetNames = new Map<string, string>();
  private readonly nodeNames: string[] = [];
  private readonly opening: string[] = [];
  private readonly playing: string[] = [];

  constructor(
    private readonly sketch: Sketch,
    private readonly assetOf: AssetOf,
  ) {}

  text(): string {
    const { preset, assets, shaders } = this.sketch;
    const definitions = Object.entries(shaders).map(([name, glsl]) => this.define(name, glsl));
    for (const [name, spec] of Object.entries(assets))
      this.assetNames.set(name, this.open(spec, this.assetOf(name)));
    if (Object.values(assets).some(({ kind }) => kind === 'raw')) definitions.push(this.defineRawPlayer());
    const wiring = preset.nodes.map((node) => (node.kind ? this.compose(node) : this.wire(node)));
    const output = this.nameOf(preset.outputs[0]!);
    if (this.imports.get('framepipe')?.has('keyframes')) wiring.push(this.keepTime(output));
    const showing = [
      "const canvas = document.body.appendChild(document.createElement('canvas'));",
      "canvas.style.cssText = 'width: 100%; height: 90vh';",
      `${output}.pipe(new ${this.use('Display')}(canvas));`,
    ];
    const imports = [...this.imports]
      .sort(([a], [b]) => a.localeCompare(b))
      .map(([entry, names]) => `import { ${[...names].sort().join(', ')} } from '${entry}';`);
    const body = [this.opening, wiring, showing, this.playing].flatMap((lines) => lines.join('\n') || []);
    // Not every bundler can put an await at the top level beside code that loads on first need.
    const main = `async function main() {\n${body.join('\n\n').replace(/^(?=.)/gm, '  ')}\n}`;
    return `${[imports.join('\n'), ...definitions, main, 'void main();'].join('\n\n')}\n`;
  }

  private use(name: string, entry = 'framepipe'): string {
    this.imports.set(entry, (this.imports.get(entry) ?? new Set<string>()).add(name));
    return name;
  }

  /** The underscore keeps `sepia_2` apart from any filter's own name. */
  private variable(stem: string, always = false): string {
    const count = (this.counts.get(stem) ?? 0) + 1;
    this.counts.set(stem, count);
    return count > 1 || always ? `${stem}_${count}` : stem;
  }

  private nameOf(link: PresetLink): string {
    return 'node' in link ? this.nodeNames[link.node]! : this.assetNames.get(link.asset)!;
  }

  private define(name: string, glsl: string): string {
    const text = `\`${glsl.replace(/[\\`]|\$\{/g, '\\$&')}\``;
    const kind = shaderKindOf(glsl);
    if (kind !== 'own') {
      const make = this.use(IMPORTERS[kind], 'framepipe/shaders');
      return `const ${name} = ${make}(${text});`;
    }
    const { params = {}, alpha, inputs } = settingsOf(glsl);
    return [
      `const ${name} = ${this.use('defineFilter')}({`,
      `  name: ${literal(name)},`,
      '  params: {',
      ...Object.entries(params).map(([key, spec]) => `    ${key}: ${literal(spec)},`),
      '  },',
      `  inputs: ${literal(inputs)},`,
      `  alpha: ${literal(alpha)},`,
      `  uniforms: ${UNIFORMS_CODE},`,
      `  glsl: ${text},`,
      '});',
    ].join('\n');
  }

  private defineRawPlayer(): string {
    for (const name of ['FrameSource', 'frameLength', 'type FrameInit']) this.use(name);
    return RAW_PLAYER;
  }

  private open(spec: AssetSpec, { slots = {}, timed }: Partial<Asset> = {}): string {
    const kind = kindOf(spec);
    const name = this.variable(kind);
    const sample = spec.kind === 'sample' ? SAMPLES[spec.id] : undefined;
    if (kind === 'stream') return this.openStream(name, originalOf(spec) as string | undefined);
    const url = literal(
      sample ? this.beside(sampleUrl(sample.path)) : 'file' in spec && encodeURIComponent(spec.file),
    );
    const bytes = `await (await fetch(${url})).arrayBuffer()`;
    const { alphaSide } = spec.kind === 'gift' ? spec : (sample ?? {});
    const options = alphaSide ? `, ${literal({ alphaSide })}` : '';
    const openers = {
      camera: () => `await ${this.use('Camera')}.open({ facing: 'user' })`,
      picture: () => {
        const picture = `await ${this.use('Picture')}.load(${url})`;
        return timed ? `(${picture}).pipe(new ${this.use('Clock')}())` : picture;
      },
      movie: () => `await ${this.use('Movie')}.open(${url})`,
      gift: () => `await ${this.use('AlphaVideo', 'framepipe/player')}.open(${url}${options})`,
      table: () => `${this.use('parseCube', 'framepipe/filters')}(${bytes})`,
      raw: () => `playRaw(${bytes}, ${literal('layout' in spec && spec.layout)})`,
    };
    this.opening.push(
      `const ${name} = ${openers[kind]()};${kind === 'camera' ? '' : ' // Serve it beside the page.'}`,
    );
    const fills = Object.entries(slots).map(([slot, fill]) => [
      slot,
      fill.includes('/') ? this.beside(fill) : fill,
    ]);
    if (fills.length) this.opening.push(`await ${name}.setSlots(${literal(Object.fromEntries(fills))});`);
    if (timed) this.playing.push(`await ${name}.play();`);
    if (kind === 'movie' || kind === 'gift')
      this.playing.push(`${name}.loop = true;`, `await ${name}.play();`);
    return name;
  }

  private openStream(name: string, url?: string): string {
    const opening = `await ${this.use('LiveStream')}.open(${literal(url ?? 'https://example.com/live/room.flv')});`;
    this.opening.push(`const ${name} = ${opening}${url ? '' : ' // Put the URL of a stream here.'}`);
    return name;
  }

  /** Another origin could fetch a sample from this site only if its host sent CORS headers. */
  private beside(url: string): string {
    const file = url.split('/').at(-1)!;
    this.samples.set(file, url);
    return file;
  }

  /** Keyframes follow what they follow in the playground: the longest clip, or else a clock. */
  private keepTime(output: string): string {
    const [, leader] =
      [...this.assetNames].find(
        ([name]) => transport.leader && this.assetOf(name)?.node === transport.leader,
      ) ?? [];
    if (!leader) {
      this.opening.push(
        `const clock = new ${this.use('Clock')}(${literal({ duration: transport.duration.value })});`,
      );
      this.playing.push('clock.loop = true;', 'await clock.play();');
    }
    return `${this.use('setKeyframeClock')}(${output}, ${leader ?? 'clock'});`;
  }

  /** Those of `params` that are not at their defaults, as an object. Empty if there are none. */
  private options(params: Settings, defaults: Settings): string {
    const fields = Object.entries(params)
      .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(defaults[key]))
      .map(([key, value]) => `${key}: ${this.expression(value)}`);
    return fields.length ? `{ ${fields.join(', ')} }` : '';
  }

  private expression(value: unknown): string {
    const record = Object(value) as Settings;
    if ('keyframes' in record) return `${this.use('keyframes')}(${literal(record.keyframes)})`;
    return 'asset' in record || 'node' in record ? this.nameOf(value as PresetLink) : literal(value);
  }

  /** A scene or a text. */
  private compose({ kind = '', params = {}, layers = [] }: PresetNode): string {
    const defaults = defaultSettings();
    const name = this.variable(kind === 'Scene' ? 'scene' : 'text', true);
    const made = `new ${this.use(kind)}(${this.options(params, kind === 'Scene' ? {} : defaults.text)})`;
    const adds = layers.map(({ source, params = {} }) => {
      const values = [this.nameOf(source), this.options(params, defaults.layer)];
      return `${name}.add(${values.filter(Boolean).join(', ')});`;
    });
    this.nodeNames.push(name);
    return [`const ${name} = ${made};`, ...adds].join('\n');
  }

  private wire({ filter = '', params = {}, inputs = [] }: PresetNode): string {
    const factory = FILTERS.get(filter);
    const { params: specs = {} } = (factory ?? customFilter(filter, this.sketch.shaders[filter]!)).definition;
    const defaults = Object.fromEntries(Object.entries(specs).map(([key, spec]) => [key, spec.default]));
    if (factory) this.use(filter, 'framepipe/filters');
    const made = `${filter}(${this.options(params, defaults)})`;
    const name = this.variable(filter, true);
    this.nodeNames.push(name);
    if (inputs.length === 1 && inputs[0]) return `const ${name} = ${this.nameOf(inputs[0])}.pipe(${made});`;
    const pipes = inputs.flatMap((link, input) =>
      link ? `${this.nameOf(link)}.pipe(${name}, ${input});` : [],
    );
    return [`const ${name} = ${made};`, ...pipes].join('\n');
  }
}

/** What text and a layer are set to unless they are told otherwise. */
function defaultSettings(): { text: Settings; layer: Settings } {
  const [text, scene] = [new TextSource(), new Scene({ width: 1, height: 1 })];
  const defaults = { text: text.params, layer: scene.add(text).params };
  scene.dispose();
  text.dispose();
  return defaults;
}
