import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { findFirefox } from '../find-programs.mjs';

const PREFERENCES = {
  // A made-up camera and microphone, allowed without asking. No real device is ever opened.
  'media.navigator.streams.fake': true,
  'media.navigator.permission.disabled': true,
  'media.autoplay.default': 0,
  // With no sound card, Web Audio would never start.
  'media.cubeb.force_mock_context': true,
  // Nothing but loopback addresses can be found, so it calls no service of its own.
  'network.dns.disabled': true,
  // Calls from a page to itself.
  'media.peerconnection.ice.loopback': true,
  'media.peerconnection.ice.obfuscate_host_addresses': false,
};

export async function launchFirefox({ home, env, adopt }, viewport) {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findFirefox(),
    userDataDir: join(home, 'profile'),
    extraPrefsFirefox: PREFERENCES,
    dumpio: !!process.env.BROWSER_LOG,
    timeout: 120_000,
    env,
  });
  adopt(browser.process());
  const [page] = await browser.pages();
  await page.setViewport(viewport);
  page.setDefaultTimeout(120_000);
  return page;
}
