// Makes the recordings that the site sends to itself as live streams, from the demos' other clips.
// Usage: node scripts/make-demo-streams.mjs (needs ffmpeg with libx264)
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ffmpeg } from '../test/support/ffmpeg.js';

const sample = (name) => fileURLToPath(new URL(`../docs/public/samples/${name}`, import.meta.url));

const CODING = '-c:v libx264 -crf 29 -bf 0 -g 15 -sc_threshold 0 -c:a aac -b:a 24k';
const TAGS = '-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv';

const CAMERAS = {
  lake: ['lake.mp4', 'null'],
  field: ['balloons.mp4', 'null'],
  sky: ['balloons.mp4', 'crop=iw/2:ih/2:iw/2:ih/8'],
  shore: ['lake-h265.mp4', 'null'],
};

for (const [name, [source, view]] of Object.entries(CAMERAS)) {
  const options = `-vf ${view},fps=15,scale=640:360 ${CODING} ${TAGS} out.flv`.split(' ');
  writeFileSync(sample(`live/${name}.flv`), ffmpeg([['-i', sample(source), ...options]]));
}
