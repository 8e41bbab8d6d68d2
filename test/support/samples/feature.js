export const featureSamples = { sharpen: { sharpness: 1 } };
