// npm run test:engines [-- firefox|webkit]
// Runs the browser tests in Firefox and WebKitGTK. Their media stacks crash or hang now and then, and take the rest
// of the run with them, so what they left unfinished is run again in a fresh browser. A failed assertion is final.
import { runFiles, runVitest } from './engines/run-files.mjs';
import { IN_EVERY_ENGINE } from './engines/test-files.mjs';

const chosen = process.argv.slice(2);
for (const engine of chosen.length ? chosen : ['firefox', 'webkit']) {
  console.log(`\n${engine}`);
  const failures = await runFiles(IN_EVERY_ENGINE, (files) => runVitest(files, { env: { ENGINE: engine } }));
  for (const file of failures) console.error(`${file} did not pass in ${engine}.`);
  if (failures.length) process.exitCode = 1;
}
