import { defineFilter, draw, type Recipe } from '../../core/index.js';
import { VERTICAL, type Line } from '../generator/line.js';
import { exactly } from '../reduction/blocks.js';
import { cannyEdgeDetection } from './canny-edge-detection.js';
import { atWorkingSize, FULL_VOTES, showLineSpace, votesOf } from './line-space.js';

const MAX_LINES = 1023;
/** A peak is the highest cell this far around. */
const PEAK_RADIUS = 4;

/**
 * Finds straight edges, and draws each as a dot in line space. `measure` gives up to 1023 {@link Line}s, strongest
 * first.
 *
 * Lines are sought in a copy of at most 512 pixels a side.
 */
export const houghTransformLineDetector = defineFilter({
  name: 'houghTransformLineDetector',
  params: {
    /** A line needs 510 times this many edge pixels. */
    lineDetectionThreshold: { type: 'number', default: 0.12, range: [0, 1] },
    /** The `upperThreshold` of the edge detector. */
    edgeThreshold: { type: 'number', default: 0.4, range: [0, 1] },
  },
  build({ lineDetectionThreshold, edgeThreshold }, [image], { apply }) {
    const thresholds = { lowerThreshold: edgeThreshold / 4, upperThreshold: edgeThreshold };
    const votes = votesOf(apply(cannyEdgeDetection, thresholds, atWorkingSize(image)));
    const peaks = peaksOf(votes, Math.max(1, lineDetectionThreshold * FULL_VOTES));
    return { image: showLineSpace('houghTransformLineDetector', peaks, 'cell.r > 0.0', image), data: peaks };
  },
  decode(values, [width, height]): Line[] {
    const peaks: { votes: number; line: Line }[] = [];
    for (let cell = 0; cell < width * height; cell++) {
      if (!values[cell * 4]) continue;
      const s = (((cell % width) + 0.5 + values[cell * 4 + 1]!) / width) * 2 - 1;
      const t = ((Math.floor(cell / width) + 0.5 + values[cell * 4 + 2]!) / height) * 2 - 1;
      // Within a cell of upright, a slope would be all noise.
      const line: Line = Math.abs(s) < 2 / width ? [VERTICAL, t] : [Math.sign(s) - 1 / s, t / s];
      peaks.push({ votes: values[cell * 4]!, line });
    }
    return peaks
      .sort((a, b) => b.votes - a.votes)
      .slice(0, MAX_LINES)
      .map(({ line }) => line);
  },
});

/** At each peak its votes, and how many cells away its centre of weight lies. Elsewhere 0. */
function peaksOf(votes: Recipe, least: number): Recipe {
  return draw({
    name: 'line space (peaks)',
    inputs: { votes: exactly(votes, Infinity) },
    alpha: 'data',
    format: 'rgba16f',
    uniforms: { least },
    // Line space is a Möbius strip: its two sides, upside down, are the same level lines.
    glsl: `vec2 cell = floor(uv * votesSize);
      float here = votes(uv).r;
      bool peaks = here >= least;
      vec3 weight = vec3(0.0);
      for (int index = 0; peaks && index < ${(2 * PEAK_RADIUS + 1) ** 2}; index++) {
        vec2 offset = vec2(index % ${2 * PEAK_RADIUS + 1}, index / ${2 * PEAK_RADIUS + 1}) - ${PEAK_RADIUS}.0, other = cell + offset;
        if (other.x < 0.0 || other.x >= votesSize.x) other = vec2(other.x - sign(other.x) * votesSize.x, votesSize.y - 1.0 - other.y);
        float there = other.y < 0.0 || other.y >= votesSize.y ? 0.0 : votes((other + 0.5) / votesSize).r;
        peaks = there < here || (there == here && (other.x > cell.x || (other.x == cell.x && other.y >= cell.y)));
        weight += vec3(offset, 1.0) * max(there - 0.5 * here, 0.0);
      }
      return peaks ? vec4(here, weight.xy / weight.z, 0.0) : vec4(0.0);`,
  });
}
