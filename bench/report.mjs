// node bench/report.mjs               Writes the figures in bench/recorded into the manual.
// node bench/report.mjs --since=HEAD  Lists the recorded ratios that have moved since that git revision.
import { parseArgs } from 'node:util';
import { changes, printChanges } from './report/changes.mjs';
import { writeManual } from './report/manual.mjs';
import { recorded, recordedFiles } from './report/recorded.mjs';

const { since } = parseArgs({ options: { since: { type: 'string' } } }).values;

if (since)
  printChanges(recordedFiles().flatMap((file) => changes(file, recorded(file, since), recorded(file))));
else await writeManual();
