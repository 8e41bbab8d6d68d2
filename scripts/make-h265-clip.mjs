// Makes the 1080p H.265 clip that the player page and the benchmark use, from the demo's other assets.
// Usage: node scripts/make-h265-clip.mjs (needs ffmpeg with libx265)
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ffmpeg } from '../test/support/ffmpeg.js';

const SECONDS = 6;
const asset = (name) => fileURLToPath(new URL(`../docs/public/samples/${name}`, import.meta.url));
const TO_709 = 'out_color_matrix=bt709:out_range=tv';

// The view sways and the star circles, once for the whole clip, so that it loops.
const turn = `2*PI*t/${SECONDS}`;
const picture = [
  `[0]scale=2304:1296,format=gbrp,crop=1920:1080:192+180*sin(${turn}):108+60*cos(${turn})[lake]`,
  '[1]format=gbrp,split[left][right]',
  '[left]crop=iw/2:ih:0:0,format=gray[alpha]',
  '[right]crop=iw/2:ih:iw/2:0[colour]',
  '[colour][alpha]alphamerge,format=gbrap,unpremultiply=inplace=1[star]',
  `[lake][star]overlay=(W-w)/2-420*sin(${turn}):(H-h)/2-90*cos(${turn}):format=gbrp,scale=${TO_709}`,
];
// A soft chime each second, by which to judge the sync.
const chime = `aevalsrc=0.12*exp(-6*mod(t\\,1))*sin(2*PI*(440+110*mod(floor(t)\\,3))*t):s=48000`;

const command = [
  ...['-loop', '1', '-framerate', '30', '-i', asset('lake.jpg')],
  ...['-stream_loop', '-1', '-i', asset('star.mp4')],
  ...['-f', 'lavfi', '-i', chime],
  ...['-filter_complex', picture.join(';'), '-t', String(SECONDS), '-pix_fmt', 'yuv420p'],
  ...['-colorspace', 'bt709', '-color_primaries', 'bt709', '-color_trc', 'bt709', '-color_range', 'tv'],
  ...[
    '-c:v',
    'libx265',
    '-preset',
    'faster',
    '-tag:v',
    'hvc1',
    '-x265-params',
    'log-level=error:crf=29:keyint=45',
  ],
  ...['-c:a', 'libopus', '-b:a', '24k', '-movflags', '+faststart', 'out.mp4'],
];
writeFileSync(asset('lake-h265.mp4'), ffmpeg([command]));
