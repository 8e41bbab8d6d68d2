import { defineFilter } from '../../core/index.js';
import { atWorkingSize, FULL_VOTES, showLineSpace, votesOf } from './line-space.js';

/** Turns an edge image into line space, where each straight line is a bright spot. */
export const parallelCoordinateLineTransform = defineFilter({
  name: 'parallelCoordinateLineTransform',
  build: (_, [edges]) =>
    showLineSpace(
      'parallelCoordinateLineTransform',
      votesOf(atWorkingSize(edges)),
      `cell.r / ${FULL_VOTES}.0`,
      edges,
    ),
});
