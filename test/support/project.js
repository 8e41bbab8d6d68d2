// A small project in a folder, for the command line.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beepingClip } from './beeps.js';
import { ffmpeg } from './ffmpeg.js';
import { scratchFolder } from './written.js';

/** Frames 10 to 39 of a numbered clip, muted, over a steady tone of 300 Hz. `changes` replaces parts of its text. */
export function makeProject(...changes) {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'my clips'));
  writeFileSync(join(folder, 'my clips/a.mp4'), ffmpeg(...beepingClip(40)));
  writeFileSync(
    join(folder, 'tone.wav'),
    ffmpeg([['-f', 'lavfi', '-i', 'aevalsrc=0.2*sin(2*PI*300*t):d=1:s=48000', 'a.wav']]),
  );
  const clips = [
    { source: { asset: 'my clips/a.mp4' }, params: { from: 1 / 3, muted: true } },
    { source: { asset: 'tone.wav' } },
  ];
  const nodes = [{ kind: 'Timeline', params: { width: 64, height: 64 }, clips }];
  const text = JSON.stringify({ version: 2, nodes, outputs: [{ node: 0 }] });
  const project = join(folder, 'project.json');
  writeFileSync(project, changes.length ? text.replace(...changes) : text);
  return { folder, project, at: (name) => join(folder, name) };
}
