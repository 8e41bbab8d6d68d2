// Which of the two WASM decoders gets each part of H.265 right. docs/movies.md says how each was tried.
import type { SliceHeader } from './slice-header.js';

export type Library = 'bundled' | 'libde265';

/** For each library that would get a picture wrong, the coding tool that is to blame. */
export type Obstacles = Partial<Record<Library, string>>;

/** The most that any level allows. */
const MAX_SAMPLES = 35_651_584;

/** Takes the slice segments of one picture. */
export function obstaclesIn(segments: readonly SliceHeader[]): Obstacles {
  const { sequence } = segments[0]!;
  const { profile, chroma, lumaBits, chromaBits, codedSize } = sequence;
  const slices = segments.filter(({ isDependent }) => !isDependent);
  const any = (holds: (segment: SliceHeader) => unknown): boolean => segments.some(holds);

  const beyondBoth = firstOf({
    'a profile beyond the range extensions': profile === 'other',
    [`${lumaBits}-bit luma with ${chromaBits}-bit chroma`]:
      lumaBits !== chromaBits || ![8, 10, 12].includes(lumaBits),
    'coding tools of the 4:4:4 or screen content profiles': sequence.hasExtendedTools,
    'separate colour planes': sequence.separatePlanes,
    'pictures larger than 8K': codedSize[0] * codedSize[1] > MAX_SAMPLES,
    'chroma QP offset lists': any(({ picture }) => picture.chromaOffsetLists),
    'hidden pictures': any(({ isOutput }) => !isOutput),
  });
  if (beyondBoth) return { bundled: beyondBoth, libde265: beyondBoth };

  const bundled = firstOf({
    [`${chroma} chroma`]: chroma !== '4:2:0',
    '12-bit samples': lumaBits > 10,
    'the range extensions': profile !== 'main',
    'scaling lists of its own': sequence.hasScalingLists || any(({ picture }) => picture.hasScalingLists),
    'PCM blocks': !!sequence.pcmBlocks,
    'constrained intra prediction': any(({ picture }) => picture.constrainedIntra),
    'several tiles in a slice': any(({ picture, entryPoints }) => picture.tiles && entryPoints),
    'dependent slice segments': slices.length < segments.length,
    'long-term reference pictures': any(({ longTermReferences }) => longTermReferences.length),
    'slices that predict from different pictures': hasMixedPrediction(slices),
  });
  // libde265 1.0.16 looks up the slice of a chroma block at its luma coordinates when it applies SAO.
  const hasSaoFault =
    slices.length > 1 &&
    chroma !== '4:4:4' &&
    slices.some(({ chromaSao }) => chromaSao) &&
    slices.some(({ filtersAcross }) => !filtersAcross);
  return { bundled, libde265: hasSaoFault ? 'SAO that stops at the edges of slices' : undefined };
}

/** The bundled decoder builds the reference picture lists of a picture's first slice, and uses them for all. */
function hasMixedPrediction([first, ...others]: readonly SliceHeader[]): boolean {
  return others.some(({ prediction }) => prediction && prediction !== first!.prediction);
}

/** The first name whose condition holds. */
function firstOf(conditions: Record<string, boolean>): string | undefined {
  return Object.keys(conditions).find((name) => conditions[name]);
}
