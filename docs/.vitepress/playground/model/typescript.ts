// Writes a sketch as a module that shows the same picture.
import type { ParamSpecs, PresetLink, PresetNode } from 'framepipe';
import { kindOf, type Asset } from './assets.js';
import { customFilter, settingsOf, shaderKindOf, UNIFORMS_CODE } from './custom-filter.js';
import { FILTERS } from './examples.js';
import { RAW_FRAME_RATE } from './raw-clip.js';
import { SAMPLES, sampleUrl } from './samples.js';
import type { AssetSpec, Sketch } from './sketch.js';

type AssetOf = (name: string) => Asset | undefined;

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

export function toTypeScript(sketch: Sketch, assetOf: AssetOf): string {
  return new ModuleWriter(sketch, assetOf).text();
}

class ModuleWriter {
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
    const wiring = preset.nodes.map((node) => this.wire(node));
    const showing = [
      "const canvas = document.body.appendChild(document.createElement('canvas'));",
      "canvas.style.cssText = 'width: 100%; height: 90vh';",
      `${this.nameOf(preset.outputs[0]!)}.pipe(new ${this.use('Display')}(canvas));`,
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
    const url = literal(sample ? sampleUrl(sample.path) : 'file' in spec && encodeURIComponent(spec.file));
    const bytes = `await (await fetch(${url})).arrayBuffer()`;
    const options = sample?.alphaSide ? `, ${literal({ alphaSide: sample.alphaSide })}` : '';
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
      `const ${name} = ${openers[kind]()};${'file' in spec ? ' // Serve your file beside the page.' : ''}`,
    );
    if (Object.keys(slots).length) this.opening.push(`await ${name}.setSlots(${literal(slots)});`);
    if (timed) this.playing.push(`await ${name}.play();`);
    if (kind === 'movie' || kind === 'gift')
      this.playing.push(`${name}.loop = true;`, `await ${name}.play();`);
    return name;
  }

  private wire({ filter = '', params = {}, inputs = [] }: PresetNode): string {
    const factory = FILTERS.get(filter);
    const specs: ParamSpecs =
      (factory ?? customFilter(filter, this.sketch.shaders[filter]!)).definition.params ?? {};
    const changed = Object.entries(params)
      .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(specs[key]?.default))
      .map(
        ([key, value]) =>
          `${key}: ${specs[key]?.type === 'custom' ? this.nameOf(value as PresetLink) : literal(value)}`,
      );
    if (factory) this.use(filter, 'framepipe/filters');
    const made = `${filter}(${changed.length ? `{ ${changed.join(', ')} }` : ''})`;
    const name = this.variable(filter, true);
    this.nodeNames.push(name);
    if (inputs.length === 1 && inputs[0]) return `const ${name} = ${this.nameOf(inputs[0])}.pipe(${made});`;
    const pipes = inputs.flatMap((link, input) =>
      link ? `${this.nameOf(link)}.pipe(${name}, ${input});` : [],
    );
    return [`const ${name} = ${made};`, ...pipes].join('\n');
  }
}

function literal(value: unknown): string {
  if (typeof value === 'string') return /^[ -&(-[\]-~]*$/.test(value) ? `'${value}'` : JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || !value) return String(value);
  // A slot's name comes from a file, and may be anything.
  const keyOf = (key: string): string => (/^[a-z]\w*$/i.test(key) ? key : `[${literal(key)}]`);
  const fields = Object.entries(value).map(([key, field]) => `${keyOf(key)}: ${literal(field)}`);
  return fields.length ? `{ ${fields.join(', ')} }` : '{}';
}
