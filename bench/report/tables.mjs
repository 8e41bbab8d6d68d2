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

export function timesTable(jobs) {
  const times = (ratio) => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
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
