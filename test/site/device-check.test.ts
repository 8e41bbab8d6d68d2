import { expect, test } from 'vitest';
import { callsOf, useSite } from './site.js';

const open = useSite();
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

async function runCheck(page) {
  await page.getByRole('button', { name: 'Check this device' }).tap();
  await page.getByRole('button', { name: 'Copy the report' }).tap();
  return page.evaluate(() => navigator.clipboard.readText());
}

test('one tap checks the device, and tells a wrong picture from a right one', async () => {
  const page = await open('demos/device-check.html', {
    ...PHONE,
    permissions: ['clipboard-read', 'clipboard-write'],
    // A timing has to wait for the GPU.
    tolerated: /GPU stall due to ReadPixels/,
  });
  // One clip is not what it should be: it is a gift's packed frame.
  await page.route('**/av1.mp4', (route) => route.fulfill({ path: 'docs/public/samples/check/gift.mp4' }));
  const report = await runCheck(page);
  expect(report).toBe(await page.getByLabel('Report').inputValue());
  expect(report).toMatch(/^Framepipe \S+ device check: \d+ passed.*\n.*Chrome.*\n.*SwiftShader/);

  const [checks, timings] = report.split('\nTimings\n');
  expect(checks.match(/^(FAIL|ABSENT) [^:]+/gm)).toEqual(['FAIL AV1', 'ABSENT H.265']);
  expect(checks.match(/^PASS /gm)).toHaveLength(20);
  expect(timings.match(/^(PASS|FAIL) .*: [\d.]+ of \d+ ms/gm)).toHaveLength(6);
  expect(await page.getByRole('region', { name: 'Decoders' }).getByText('fail').count()).toBe(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  expect(await callsOf(page)).toMatchObject({ cameras: 0 });
});
