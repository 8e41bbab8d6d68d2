export const spatialSamples = {
  crop: { cropRegion: [0.2, 0.2, 0.6, 0.6] },
  gaussianBlur: { blurRadiusInPixels: 4 },
};
