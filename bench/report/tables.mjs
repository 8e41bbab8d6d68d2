/** A Markdown table. Numbers get three significant digits, and columns that hold them are set to the right. */
export function table(headings, rows) {
  const cell = (value) => (typeof value === 'number' ? String(Number(value.toPrecision(3))) : value);
  const alignment = headings.map((_, column) =>
    rows.some((row) => /^[\d.]+×?$/.test(cell(row[column]))) ? '--:' : '---',
  );
  return [headings, alignment, ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

/** A row for each job, and one under it for each contender. With four figures or fewer, that fits a phone. */
function jobsTable(jobs, headings, cellsOf) {
  return table(
    ['Job and contender', ...headings],
    jobs.flatMap(({ name, results }) => [
      [`**${name}**`, ...headings.map(() => '')],
      ...results.map((result) => [result.name, ...cellsOf(result, results[0])]),
    ]),
  );
}

const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

/** Our time beside the fastest other library's, if the job has one. A copy or a bare codec is a floor, and no peer. */
export function againstBestPeer({ name, results: [ours, ...others] }) {
  const [best] = others
    .filter((each) => !/^Framepipe|copy|bare|floor/i.test(each.name))
    .sort((a, b) => a.median - b.median);
  return best && /^Framepipe/.test(ours.name)
    ? [{ name, peer: best.name, ratio: best.median / ours.median }]
    : [];
}

/** A row for each job, and a column of ratios for each renderer. The first renderer names the peer. */
export function headlineTable(jobsByRenderer) {
  const columns = Object.values(jobsByRenderer).map((jobs) => jobs.flatMap(againstBestPeer));
  const rows = columns[0].map(({ name, peer }) => [
    name,
    peer.replace(/^12 × |,.*/g, ''),
    ...columns
      .map((column) => column.find((job) => job.name === name))
      .map((job) => (job ? times(job.ratio) : '')),
  ]);
  return table(['Job', 'Fastest peer', ...Object.keys(jobsByRenderer)], rows);
}

export function timesTable(jobs) {
  const quality = (psnr) => (psnr === undefined ? '' : psnr === Infinity ? 'exact' : `${psnr.toFixed(0)} dB`);
  return jobsTable(jobs, ['ms', '95th', 'Ratio', 'Picture'], ({ median, p95, psnr, right }, first) => [
    median,
    p95,
    times(median / first.median),
    quality(psnr) + (right ? '' : ', WRONG'),
  ]);
}

export function countsTable(jobs) {
  const calls = jobsTable(jobs, ['Draws', 'GL calls', 'Stalls'], ({ draws, calls, stalls }) => [
    draws,
    calls,
    stalls,
  ]);
  const traffic = jobsTable(
    jobs,
    ['Reads a pixel', 'Writes a pixel', 'MB sent', 'Peak MB'],
    ({ reads, pixelsDrawn, canvasPixels, bytesUploaded, peakBytes }) => [
      reads / canvasPixels,
      pixelsDrawn / canvasPixels,
      bytesUploaded / 1e6,
      peakBytes / 1e6,
    ],
  );
  return `${calls}\n\n${traffic}`;
}
