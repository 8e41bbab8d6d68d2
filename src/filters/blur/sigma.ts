/** A parameter that a filter hands to `gaussianBlur` as its σ. Each filter adds its own default. */
export const SIGMA = { type: 'number', range: [0, 40], limits: [0, 1000], unit: 'pixels' } as const;
