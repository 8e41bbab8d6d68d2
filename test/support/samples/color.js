export const colorSamples = {
  brightness: { brightness: 0.2 },
  contrast: { contrast: 1.8 },
  saturation: { saturation: 1.8 },
};
