// npm run test:devices [-- main-job|gpu|apple|android|few-decoders|2022]
// Runs the main job under each device profile, and then under each the browser tests that concern it.
import { spawnSync } from 'node:child_process';

/** For each file, the tests whose names match. */
const COLOUR = { movie: 'honoured (colour|case|pixel)' };
const GIFTS = {
  'gift-player': 'each convention composites|no line along the seam|leaves no veil|case 26|several at once',
};
const CAMERAS = { camera: 'gives moving frames|case 18|a still screen|unknown device or option' };
const WRITERS = { recording: 'a still is recorded|the filter swapped|mp4 300 frames' };
const ON_A_GPU = { 'on-a-gpu': 'going (in|out)' };

const CONCERNS = {
  gpu: [
    ON_A_GPU,
    COLOUR,
    GIFTS,
    CAMERAS,
    WRITERS,
    { stream: 'StreamSink|never gets out when (a filter|the context)' },
  ],
  apple: [
    ON_A_GPU,
    COLOUR,
    GIFTS,
    CAMERAS,
    WRITERS,
    { sound: 'a writer records a mix', movie: 'raw-h264-copied' },
  ],
  android: [ON_A_GPU, COLOUR, GIFTS],
  'few-decoders': [GIFTS, { movie: 'playback by the native|twenty laps', recording: 'mp4 300 frames' }],
  2022: [
    ON_A_GPU,
    GIFTS,
    CAMERAS,
    { 'alpha-video-element': 'states and events|sized by CSS', capture: 'keeps faint colours' },
  ],
};

function passes(device, ...args) {
  console.log(`\n${device ?? 'The main job'}`);
  const command = [
    'node_modules/vitest/vitest.mjs',
    'run',
    '--config',
    'test/devices/vitest.config.mjs',
    ...args,
  ];
  const env = { ...process.env, DEVICE: device };
  return spawnSync(process.execPath, command, { env, stdio: 'inherit' }).status === 0;
}

function passesConcerns(device) {
  const tests = CONCERNS[device].flatMap(Object.entries);
  const files = tests.map(([file]) => `/${file}.test`);
  return passes(device, ...files, '--testNamePattern', tests.map(([, names]) => names).join('|'));
}

const chosen = process.argv.slice(2);
for (const name of chosen.length ? chosen : ['main-job', ...Object.keys(CONCERNS)])
  if (!(name === 'main-job' ? passes() : passesConcerns(name))) process.exitCode = 1;
