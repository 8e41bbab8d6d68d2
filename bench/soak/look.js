const eye = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
eye.globalCompositeOperation = 'copy';

/** Whether the middle of a canvas has this RGBA colour, within so many levels. */
export function shows(canvas, color, levels) {
  eye.drawImage(canvas, -(canvas.width >> 1), -(canvas.height >> 1));
  return eye
    .getImageData(0, 0, 1, 1)
    .data.every((level, channel) => Math.abs(level - color[channel]) <= levels);
}
