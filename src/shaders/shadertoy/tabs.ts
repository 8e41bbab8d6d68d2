// The tabs of a Shadertoy shader, and what their channels read.
import { FramepipeError, show } from '../../base/errors.js';
import { checkOptions, type Params, type ParamSpecs } from '../../base/params.js';
import { faultAt, lineAt, readSource } from '../glsl/source.js';
import { checkEntry, translate, type Translated } from '../glsl/translate.js';
import { PREDEFINED } from '../glsl/directives.js';
import { ANYTHING, NAME } from '../imported-filter.js';
import { usesName } from '../pass.js';

export const BUFFERS = ['A', 'B', 'C', 'D'] as const;
export const CHANNELS = [0, 1, 2, 3] as const;

/** The name of one of Shadertoy's buffers. */
export type ShadertoyBuffer = 'A' | 'B' | 'C' | 'D';

/** What an `iChannel` reads: one of the filter's inputs, from 0 to 3, or a buffer. */
export type ShadertoyChannel =
  | number
  | ShadertoyBuffer
  | {
      readonly source: number | ShadertoyBuffer;
      /** Default `clamp`. Shadertoy's own textures repeat. */
      readonly wrap?: 'clamp' | 'repeat';
      /** Default `linear`. */
      readonly filter?: 'linear' | 'nearest';
    };

/** One of Shadertoy's buffer tabs. */
export interface ShadertoyPass {
  readonly glsl: string;
  /** As the image's. */
  readonly channels?: readonly (ShadertoyChannel | undefined)[];
}

/** For {@link fromShadertoy}. */
export interface ShadertoyOptions {
  /** What errors, `explain` and presets call the filter. Default `shadertoy`. */
  name?: string;
  /** What `iChannel0` to `iChannel3` read. Without this each reads the input of its own number. */
  channels?: readonly (ShadertoyChannel | undefined)[];
  /** The text of the Common tab. */
  common?: string;
  /** They are drawn from A to D, before the image. One that has not been drawn yet gives its last frame. */
  buffers?: Partial<Record<ShadertoyBuffer, ShadertoyPass>>;
}

const CHANNEL_LIST = {
  type: 'custom',
  default: undefined,
  expected: 'a list of at most 4 channels',
  check: (value: unknown) => (Array.isArray(value) && value.length <= 4 ? (value as unknown[]) : undefined),
} as const;

export const OPTIONS = { name: NAME, channels: CHANNEL_LIST, common: ANYTHING, buffers: ANYTHING } as const;

const CHANNEL = {
  source: ANYTHING,
  wrap: { type: 'choice', options: ['clamp', 'repeat'], default: 'clamp' },
  filter: { type: 'choice', options: ['linear', 'nearest'], default: 'linear' },
} as const satisfies ParamSpecs;

export interface Channel {
  readonly index: number;
  /** With none it reads zeros. */
  readonly source?: number | ShadertoyBuffer;
  readonly sampling: { readonly wrap: 'clamp' | 'repeat'; readonly filter: 'linear' | 'nearest' };
}

export interface Tab {
  /** The image has none. */
  readonly buffer?: ShadertoyBuffer;
  readonly texts: readonly Translated[];
  /** Those that it uses. */
  readonly channels: readonly Channel[];
}

/** In the order that they are drawn. */
export function readTabs(name: string, glsl: unknown, options: Omit<Params<typeof OPTIONS>, 'name'>): Tab[] {
  const specs = Object.fromEntries(BUFFERS.map((buffer) => [buffer, ANYTHING]));
  const buffers = checkOptions("fromShadertoy's buffers", specs, options.buffers ?? {});
  const present = BUFFERS.filter((buffer) => buffers[buffer]);
  const macros = new Map([...PREDEFINED, ['HW_PERFORMANCE', '1']]);
  const common =
    options.common === undefined ? [] : [translate(readSource(name, 'Common', options.common), macros)];

  function readTab(part: string, text: unknown, channels: readonly unknown[] | undefined): Tab {
    const own = translate(readSource(name, part, text), common[0]?.macros ?? macros);
    const texts = [...common, own];
    const other = !own.names.has('mainImage') && /\bmain(Sound|Cubemap)\b/.exec(own.glsl);
    if (other)
      throw faultAt(
        own.source,
        lineAt(own.glsl, other.index),
        'UNSUPPORTED',
        `${other[0]} is not supported.`,
      );
    checkEntry(texts, 'mainImage', 'void mainImage(out vec4 fragColor, in vec2 fragCoord)');
    const all = CHANNELS.map((index) =>
      readChannel(part, index, channels ? channels[index] : index, present),
    );
    return { texts, channels: all.filter(({ index }) => usesName({ texts }, `iChannel${index}`)) };
  }

  return [
    ...present.map((buffer) => {
      const part = `Buffer ${buffer}`;
      const { glsl, channels } = checkOptions(
        part,
        { glsl: ANYTHING, channels: CHANNEL_LIST },
        buffers[buffer],
      );
      return { ...readTab(part, glsl, channels), buffer };
    }),
    readTab('GLSL', glsl, options.channels),
  ];
}

function readChannel(
  part: string,
  index: number,
  given: unknown,
  buffers: readonly ShadertoyBuffer[],
): Channel {
  const owner = `iChannel${index} of the ${part}`;
  const options = typeof given === 'object' && given ? given : { source: given ?? undefined };
  const { source, ...sampling } = checkOptions(owner, CHANNEL, options);
  if (source === undefined || [...CHANNELS, ...buffers].includes(source as ShadertoyBuffer))
    return { index, source: source as Channel['source'], sampling };
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    `${owner} reads ${show(source)}. Give an input from 0 to 3, or the letter of one of { buffers }.`,
  );
}
