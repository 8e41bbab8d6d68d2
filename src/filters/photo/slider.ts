/** An adjustment that changes nothing at 0. */
export const SLIDER = { type: 'number', default: 0, range: [-1, 1], limits: [-1, 1] } as const;
