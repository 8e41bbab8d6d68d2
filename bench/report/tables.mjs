/** A Markdown table. Numbers get three significant digits, and columns that hold them are set to the right. */
export function table(headings, rows) {
  const cell = (value) => (typeof value === 'number' ? String(Number(value.toPrecision(3))) : value);
  const alignment = headings.map((_, column) => (/^[\d.]+×?$/.test(cell(rows[0]?.[column])) ? '--:' : '---'));
  return [headings, alignment, ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

/** One row for each contender, with the job's name on its first. */
function rowsOf(jobs, cellsOf) {
  return jobs.flatMap(({ name, results }) =>
    results.map((result, index) => [index ? '' : name, result.name, ...cellsOf(result, results[0])]),
  );
}

export function timesTable(jobs) {
  const quality = (psnr) => (psnr === undefined ? '' : psnr === Infinity ? 'exact' : `${psnr.toFixed(0)} dB`);
  return table(
    ['Job', 'Contender', 'Median, ms', '95th percentile', 'Time over the first', 'Picture'],
    rowsOf(jobs, ({ median, p95, psnr, right }, first) => [
      median,
      p95,
      `${(median / first.median).toFixed(2)}×`,
      quality(psnr) + (right ? '' : ', WRONG'),
    ]),
  );
}

export function countsTable(jobs) {
  return table(
    [
      'Job',
      'Contender',
      'Draws',
      'GL calls',
      'Stalls',
      'Reads a pixel',
      'Writes a pixel',
      'MB uploaded',
      'Peak MB',
    ],
    rowsOf(jobs, ({ draws, calls, stalls, reads, pixelsDrawn, canvasPixels, bytesUploaded, peakBytes }) => [
      draws,
      calls,
      stalls,
      reads / canvasPixels,
      pixelsDrawn / canvasPixels,
      bytesUploaded / 1e6,
      peakBytes / 1e6,
    ]),
  );
}
