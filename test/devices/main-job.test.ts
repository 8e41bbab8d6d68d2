import { beforeAll, expect, inject, test } from 'vitest';
import { withVapBox } from '../support/gifts.js';
import { meanDifference, shareOff } from '../support/compare.js';
import { ffmpeg } from '../support/page.js';

const sample = (name) => `docs/public/samples/room/${name}.mp4`;

/** Runs the job on a fresh page, where nothing has been found out about the browser yet. */
async function runUnder(device, job) {
  const frame = document.body.appendChild(
    Object.assign(document.createElement('iframe'), { allow: 'autoplay' }),
  );
  const page = frame.contentWindow;
  // The test runner rewrites each `import()` to go through this.
  page.__vitest_browser_runner__ = { wrapDynamicImport: (load) => load() };
  const load = (path) => page.eval(`import('${new URL(path, import.meta.url)}')`);
  try {
    if (device) (await load('./profiles/index.js')).PROFILES[device](inject('newerFeatures'));
    return await (await load('./main-job.js')).run(job);
  } finally {
    frame.remove();
  }
}

const avatar = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><path d="M0 0h64v64H0z" fill="#3c8"/></svg>',
)}`;

const jobs = {};

beforeAll(async () => {
  const fetched = async (name) => (await fetch(`/${sample(name)}`)).arrayBuffer();
  const [live, medal] = [await fetched('live'), await fetched('medal')];
  const movieFile = await ffmpeg([['-i', 'pipe:', '-t', '3', '-c', 'copy', 'out.mp4']], live);
  // As the vendors' tools write it: BT.601 and untagged, at a size for which browsers guess BT.709.
  const recode =
    'scale=in_color_matrix=bt709:out_color_matrix=bt601,pad=iw:720,setparams=colorspace=unknown:color_primaries=unknown:color_trc=unknown:range=unknown';
  const untagged = await ffmpeg(
    [['-i', 'pipe:', '-vf', recode, '-preset', 'ultrafast', '-crf', '16', 'out.mp4']],
    medal,
  );
  const text = new TextDecoder().decode(medal);
  const metadata = JSON.parse(/vapc(\{"info".*?\}\]\}\]\})/.exec(text)[1]);
  metadata.info.videoH = 720;
  const common = { movieFile, slots: { name: 'Ada', avatar }, times: [0.8, 1.6] };
  jobs.tagged = { ...common, giftFile: medal };
  jobs.untagged = { ...common, giftFile: withVapBox(untagged, metadata) };
  for (const job of Object.values(jobs)) job.expected = (await runUnder(undefined, job)).pictures;
});

// A device, a gift, the decoders, how many levels the picture may be out, and whose frames are read back.
test.for([
  ['gpu', 'tagged', ['native', 'native'], 4, 'none'],
  ['gpu', 'untagged', ['native', 'native'], 4, 'none'],
  ['apple', 'tagged', ['native', 'native'], 4, 'none'],
  // Its decoder calls every frame BT.709, and what that clips cannot be put right.
  ['apple', 'untagged', ['native', 'native'], 4, "the gift's"],
  ['android', 'untagged', ['native', 'native'], 4, 'none'],
  ['few-decoders', 'untagged', ['native', 'element'], 4],
  ['2022', 'tagged', ['element', 'element'], 12, 'none'],
  ['2022', 'untagged', ['element', 'element'], 12, 'none'],
])(
  'under the %s profile, a %s gift plays over a movie',
  async ([device, gift, decoders, levels, readBack]) => {
    const { pictures, frames, readbacks, ...outcome } = await runUnder(device, jobs[gift]);
    expect(outcome).toEqual({ decoders, framesLeft: [0, 0], errors: [], slotErrors: [] });
    pictures.forEach((picture, index) => {
      const expected = jobs[gift].expected[index];
      // Where the browser converts, it interpolates chroma in its own way, which shows at the sharpest coloured edges.
      expect(shareOff(picture, expected, levels)).toBeLessThanOrEqual(readBack ? 0.01 : 0);
      expect(meanDifference(picture, expected)).toBeLessThan(levels / 4);
    });
    // A spot check may yet come, at the 8th or the 64th frame of each.
    if (readBack === 'none') expect(readbacks.length).toBeLessThanOrEqual(8);
    else if (readBack) expect(readbacks.length).toBeGreaterThan(frames / 4);
  },
);
