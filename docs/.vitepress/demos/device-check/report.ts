import { version } from '../../../../package.json';
import type { Check, Outcome } from './check.js';
import { ALPHA, COLOUR } from './pixel-checks.js';
import { TIMINGS } from './timings.js';
import { DECODERS, ENCODERS, GIFT } from './video-checks.js';

export const GROUPS: Record<string, Check[]> = {
  Colour: COLOUR,
  Alpha: [...ALPHA, GIFT],
  Decoders: DECODERS,
  Encoders: ENCODERS,
  Timings: TIMINGS,
};

function rendererName(): string {
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) return 'No WebGL2';
  const info = gl.getExtension('WEBGL_debug_renderer_info');
  const name = String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER));
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return name;
}

export function summaryOf(outcomes: ReadonlyMap<Check, Outcome>): string {
  const count = (wanted: Outcome['verdict']): number =>
    [...outcomes.values()].filter(({ verdict }) => verdict === wanted).length;
  return `${count('pass')} passed, ${count('fail')} failed, ${count('absent')} absent`;
}

/** Plain text, to paste into a bug report. */
export function reportOf(outcomes: ReadonlyMap<Check, Outcome>): string {
  const lineOf = (check: Check): string => {
    const { verdict, detail } = outcomes.get(check)!;
    return `${verdict.toUpperCase()} ${check.name}: ${detail}`;
  };
  return [
    `Framepipe ${version} device check: ${summaryOf(outcomes)}`,
    navigator.userAgent,
    rendererName(),
    `${screen.width}×${screen.height} at ${devicePixelRatio}×, ${isSecureContext ? 'secure' : 'insecure'} page`,
    ...Object.entries(GROUPS).flatMap(([group, checks]) => ['', group, ...checks.map(lineOf)]),
  ].join('\n');
}
