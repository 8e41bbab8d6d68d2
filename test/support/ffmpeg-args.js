/** ffmpeg's arguments for RGBA frames of this size on its standard input. */
export function rgbaInput({ width, height }, rate) {
  return ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${width}x${height}`, '-r', String(rate), '-i', '-'];
}
