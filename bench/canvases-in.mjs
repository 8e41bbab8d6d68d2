// node bench/canvases-in.mjs firefox|webkit
// Times the ways of showing one context on many canvases, in an engine other than Chromium.
import { setTimeout } from 'node:timers/promises';
import { launch } from '../scripts/engines/index.mjs';
import { serveJobs } from './browser.mjs';
import { timesTable } from './report/tables.mjs';

const server = await serveJobs();
const { page, close } = await launch(process.argv[2]);
for (const count of [1, 4, 16]) {
  const name = `${count} × 480×270 canvases from one context`;
  await page.goto(server.url);
  while (!(await page.evaluate(() => !!window.bench))) await setTimeout(100);
  const results = await page.evaluate((job) => window.bench.time('./jobs/canvases.js', job, 7), name);
  // WebDriver answers in JSON, which turns an exact picture's infinite PSNR into null.
  for (const result of results) result.psnr ??= Infinity;
  console.log(timesTable([{ name, results }]));
}
close();
await server.close();
