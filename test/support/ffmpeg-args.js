// Pieces of ffmpeg's command lines, for Node and the browser alike.

/** Reads RGBA frames of this size from the standard input. */
export function rgbaInput({ width, height }, rate = 30) {
  return ['-f', 'rawvideo', '-pix_fmt', 'rgba', '-s', `${width}x${height}`, '-r', String(rate), '-i', '-'];
}

/** Writes RGBA frames, converted with care. */
export const RGBA_OUTPUT = '-sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba'.split(' ');

/** Gives each frame once, whatever its time. */
export const EVERY_FRAME = ['-vf', 'setpts=N/TB', '-vsync', 'passthrough'];

/** Writes floats: mono, at 8000 samples a second, from time 0. */
export const SOUND_OUTPUT = ['-af', 'aresample=8000:async=1:first_pts=0', '-ac', '1', '-f', 'f32le'];
