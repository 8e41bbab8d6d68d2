// Installs what a command needs and a fresh clone lacks. With no flag that is the npm packages alone,
// with nothing compiled. `--tests` and `--bench` add system packages, headless-gl and the peers.
// `--engines` adds Firefox, WebKitGTK and their codecs, and `--portraits` the pictures for the models.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { findChromium, findFirefox, findProgram } from './find-programs.mjs';
import { extractPortraits, hasPortraits } from './portraits.mjs';

const forTests = process.argv.includes('--tests');
const forBench = process.argv.includes('--bench');
const forEngines = process.argv.includes('--engines');
const isLinux = process.platform === 'linux';

function run(command, args, options) {
  console.log(`> ${command} ${args.join(' ')}`);
  const { status } = spawnSync(command, args, {
    stdio: 'inherit',
    shell: process.platform === 'win32',
    ...options,
  });
  if (status !== 0) process.exit(status ?? 1);
}

function installNpmPackages(folder) {
  const marker = `${folder}/node_modules/.installed-from`;
  const lock = createHash('sha256')
    .update(readFileSync(`${folder}/package-lock.json`))
    .digest('hex');
  if (existsSync(marker) && readFileSync(marker, 'utf8') === lock) return;
  run('npm', ['ci', '--ignore-scripts', '--include=dev'], { cwd: folder });
  writeFileSync(marker, lock);
}

const isRoot = process.getuid?.() === 0;
const canUseApt = () => findProgram('apt-get') && (isRoot || spawnSync('sudo', ['-n', 'true']).status === 0);
const aptGet = (...args) =>
  run(isRoot ? 'env' : 'sudo', ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args]);

/** `found` says, for each Debian package, whether its program is here. */
function installSystemPackages(found) {
  const missing = Object.keys(found).filter((name) => !found[name]);
  if (!missing.length) return;
  if (!canUseApt()) {
    console.error(`Install these and run the command again: ${missing.join(' ')}`);
    if (missing.includes('chromium')) console.error('Or set CHROMIUM to the path of Chrome or Chromium.');
    process.exit(1);
  }
  aptGet('update');
  aptGet('install', '-y', ...missing);
}

installNpmPackages('.');

if (forTests || forBench) {
  const hasGl = existsSync('node_modules/gl/build/Release/webgl.node');
  const compiler = { 'g++': findProgram('g++'), make: findProgram('make'), python3: findProgram('python3') };
  installSystemPackages({
    chromium: findChromium(),
    ffmpeg: findProgram('ffmpeg', 'ffmpeg.exe'),
    ...(isLinux && { xvfb: findProgram('Xvfb'), xauth: findProgram('xauth') }),
    ...(forTests && { 'redis-server': findProgram('redis-server') }),
    ...(isLinux && !hasGl && compiler),
  });
  // package.json denies this script, so that installing Framepipe from git compiles nothing.
  if (!hasGl) run('npm', ['run', 'install'], { cwd: 'node_modules/gl' });
}

if (forEngines) {
  // On a system with no dpkg, the plug-ins are taken to have come with the driver.
  const hasPackage = (name) => {
    const { error, stdout } = spawnSync('dpkg-query', ['-W', '-f=${db:Status-Status}', name]);
    return error || String(stdout) === 'installed';
  };
  const plugIns = ['libav', 'gl', 'plugins-good', 'plugins-bad'].map((name) => `gstreamer1.0-${name}`);
  installSystemPackages({
    'firefox-esr': findFirefox(),
    'webkit2gtk-driver': findProgram('WebKitWebDriver'),
    ffmpeg: findProgram('ffmpeg'),
    xvfb: findProgram('Xvfb'),
    ...Object.fromEntries(plugIns.map((name) => [name, hasPackage(name)])),
  });
}

if ((forBench || process.argv.includes('--portraits')) && !hasPortraits()) {
  if (canUseApt()) aptGet('update');
  extractPortraits();
}

if (forBench) installNpmPackages('bench');
