import { checkOptions, type ParamSpec } from '../../base/params.js';
import { GENERATOR_SIZE, type FilterFactory, type Recipe } from '../../core/index.js';
import { historyOf } from '../../filters/temporal/history.js';
import { renamed } from '../glsl/translate.js';
import { defineImported } from '../imported-filter.js';
import { blank, bufferLike, drawPass, usesName, valuesUsedBy, type Value } from '../pass.js';
import { dateFrom, TIME, timingOf, type Timing } from '../timing.js';
import {
  BUFFERS,
  CHANNELS,
  OPTIONS,
  readTabs,
  type Channel,
  type ShadertoyBuffer,
  type ShadertoyOptions,
  type Tab,
} from './tabs.js';

const MOUSE = { type: 'vector', default: [0, 0, 0, 0] } as const;
const TIMES = ['iTime', 'iGlobalTime', 'iChannelTime'];

const MAIN = `vec4 host_color = vec4(0.0, 0.0, 0.0, 1.0); mainImage(host_color, ${renamed('gl_FragCoord')}.xy); return host_color;`;

/**
 * Makes a filter factory of a [Shadertoy](https://www.shadertoy.com) shader. Its inputs are the channels that it
 * reads. If it uses them it has the parameters `time`, which overrides the frame's, and `mouse`, which is `iMouse`.
 */
export function fromShadertoy(glsl: string, options: ShadertoyOptions = {}): FilterFactory {
  const { name = 'shadertoy', ...given } = checkOptions('fromShadertoy', OPTIONS, options);
  const tabs = readTabs(name, glsl, given);
  const uses = (...names: string[]): boolean => tabs.some((tab) => names.some((each) => usesName(tab, each)));
  const params: Record<string, ParamSpec> = {};
  if (uses(...TIMES)) params.time = TIME;
  if (uses('iMouse')) params.mouse = MOUSE;
  const sources = tabs.flatMap(({ channels }) => channels.map(({ source }) => source));
  const isFedBack = (buffer: ShadertoyBuffer): boolean =>
    tabs.some(
      (tab) => !!tab.buffer && tab.buffer <= buffer && tab.channels.some(({ source }) => source === buffer),
    );

  return defineImported({
    name,
    params,
    inputCount: Math.max(0, ...sources.map((source) => (typeof source === 'number' ? source + 1 : 0))),
    build({ time, mouse = MOUSE.default }, inputs, tools) {
      const clock = inputs.at(0);
      const size = tools.outputSize ?? clock?.fullSize ?? GENERATOR_SIZE;
      const histories = new Map(
        BUFFERS.filter(isFedBack).map((buffer) => [buffer, historyOf(tools, bufferLike(size, clock))]),
      );
      const timing = timingOf(tools, time as number | undefined, [...histories.values()]);
      const images = new Map<Channel['source'], Recipe>(inputs.entries());
      histories.forEach(({ image }, buffer) => images.set(buffer, image));

      const drawn = tabs.map((tab) => {
        const { buffer, texts, channels } = tab;
        const image = drawPass({
          name: buffer ? `${name} buffer ${buffer}` : name,
          size,
          clock,
          texts,
          images: channels.map(({ index, source, sampling }) => ({
            name: `iChannel${index}`,
            image: images.get(source) ?? blank(),
            sampling,
          })),
          values: valuesOf(tab, timing, mouse as number[]),
          prelude: '#define HW_PERFORMANCE 1',
          main: MAIN,
          result: buffer ? 'rgba32f' : 'opaque',
        });
        if (buffer) images.set(buffer, histories.get(buffer)?.record(image) ?? image);
        return image;
      });
      return drawn.at(-1)!;
    },
  });
}

/** The `i…` uniforms that a tab uses. */
function valuesOf(tab: Tab, timing: Timing, mouse: number[]): Map<string, Value> {
  const sizeOf = (number: number): string =>
    tab.channels.some(({ index }) => index === number)
      ? `vec3(host_size(iChannel${number}), 1.0)`
      : 'vec3(0.0)';
  return valuesUsedBy([tab], {
    iResolution: ['vec3', 'host_resolution', '1.0'],
    iTime: ['float', timing.time],
    iGlobalTime: ['float', timing.time],
    iTimeDelta: ['float', timing.delta],
    iFrameRate: ['float', timing.rate],
    iFrame: ['int', timing.index],
    iMouse: ['vec4', mouse],
    iDate: ['vec4', ...dateFrom(0)],
    iSampleRate: ['float', '44100.0'],
    iChannelResolution: ['vec3[4]', ...CHANNELS.map(sizeOf)],
    iChannelTime: ['float[4]', ...CHANNELS.map(() => timing.time)],
  });
}
