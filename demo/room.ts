import { sharedContext } from 'framepipe';
import {
  AlphaVideoElement,
  checkAsset,
  defineAlphaVideo,
  GiftPlayer,
  type AlphaSide,
  type AssetReport,
  type GiftOptions,
  type SlotValues,
} from 'framepipe/player';
import { attempt, byId, onFile, showError } from './shell.js';

const GIFTS = {
  banner: new URL('/samples/room/banner.mp4', location.href),
  hearts: new URL('/samples/room/hearts.mp4', location.href),
  medal: new URL('/samples/room/medal.mp4', location.href),
};
const VIEWERS = ['Ada', 'Katherine Johnson', 'Grace', 'Émilie du Châtelet', 'Hedy'];
const LOG_LENGTH = 8;

defineAlphaVideo();
sharedContext().on('error', showError);
const player = new GiftPlayer(byId('gifts', HTMLCanvasElement), { concurrency: 2, maxQueue: 20 });
const preview = byId('preview', AlphaVideoElement);
const side = byId('side', HTMLSelectElement);
const myName = (): string => byId('name', HTMLInputElement).value;

function element(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

function avatarOf(name: string): OffscreenCanvas {
  const pen = new OffscreenCanvas(160, 160).getContext('2d')!;
  const hue = [...name].reduce((sum, letter) => sum + 47 * letter.charCodeAt(0), 0);
  const gradient = pen.createLinearGradient(0, 0, 160, 160);
  for (const stop of [0, 1])
    gradient.addColorStop(stop, `oklch(${0.75 - 0.25 * stop} 0.15 ${hue + 50 * stop})`);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 160, 160);
  Object.assign(pen, { fillStyle: 'white', font: 'bold 90px sans-serif', textAlign: 'center' });
  pen.fillText([...name][0] ?? '', 80, 112);
  return pen.canvas;
}

function send(kind: keyof typeof GIFTS, name: string): void {
  const options: Record<typeof kind, GiftOptions> = {
    banner: { mergeKey: name, align: [0.5, 0.9] },
    hearts: { alphaSide: 'left' },
    medal: { priority: 1, interrupt: true, align: [0.5, 0.3] },
  };
  void player.play(GIFTS[kind], { ...options[kind], slots: { name, avatar: avatarOf(name) } });
  showQueue();
}

function burst(): void {
  send('medal', VIEWERS[0]!);
  send('hearts', '');
  for (let turn = 0; turn < 9; turn++) send('banner', VIEWERS[1 + ((turn * turn) % 4)]!);
  send('banner', VIEWERS[4]!);
  send('hearts', '');
}

function showQueue(): void {
  byId('queue', HTMLElement).textContent =
    `· ${player.playing.length} playing · ${player.waiting.length} waiting`;
}

for (const name of ['start', 'merge'] as const)
  player.on(name, ({ video, count }) => void video?.setSlots({ count: `×${count}` }));

player.on('settle', ({ outcome, error, count, frames, timings }, { source }) => {
  showQueue();
  if (outcome === 'merged') return;
  const name =
    source instanceof File ? source.name : Object.entries(GIFTS).find(([, url]) => url === source)?.[0];
  const figures = `${frames} frames, loaded in ${Math.round(timings.loading * 1e3)} ms`;
  const log = byId('log', HTMLOListElement);
  log.prepend(element('li', `${name} ×${count}: ${outcome}, ${error?.message ?? figures}`));
  log.children[LOG_LENGTH]?.remove();
});

function factsOf({ info, warnings }: AssetReport): [string, string][] {
  return [
    ['format', `${info.format}, from its ${info.layoutFrom}`],
    ['size', `${info.size.join('×')} in a ${info.frameSize.join('×')} frame`],
    ['colour', `${info.colorRect.join(', ')}, ${info.premultiplied ? 'premultiplied' : 'straight'}`],
    ['alpha', info.alphaRect.join(', ')],
    ['frames', String(info.frameCount)],
    ...info.slots.map(({ name, type }): [string, string] => [`${type} slot`, name]),
    ...warnings.map(({ message }): [string, string] => ['note', message]),
  ];
}

let chosen: File | undefined;

async function inspect(file: File): Promise<void> {
  chosen = file;
  const found = byId('found', HTMLElement);
  found.hidden = true;
  URL.revokeObjectURL(preview.src);
  preview.removeAttribute('src');
  const report = await checkAsset(file, { alphaSide: (side.value as AlphaSide) || undefined });
  if (file !== chosen) return;

  const rows = factsOf(report).flatMap(([term, fact]) => [element('dt', term), element('dd', fact)]);
  byId('facts', HTMLDListElement).replaceChildren(...rows);
  found.hidden = false;
  const { alphaSide, premultiplied, slots: places } = report.info;
  const slots: SlotValues = Object.fromEntries(
    places.map(({ name, type }) => [name, type === 'text' ? myName() : avatarOf(myName())]),
  );
  Object.assign(preview, { options: { alphaSide, premultiplied }, slots, src: URL.createObjectURL(file) });
  void player.play(file, { alphaSide, premultiplied, slots, priority: 2, interrupt: true });
}

const onClick = (id: string, action: () => void): void =>
  byId(id, HTMLButtonElement).addEventListener('click', () => attempt(action));
for (const kind of ['banner', 'hearts', 'medal'] as const) onClick(kind, () => send(kind, myName()));
onClick('burst', burst);
onClick('clear', () => player.clear());
addEventListener('click', () => player.unlock());
onFile(byId('file', HTMLInputElement), inspect);
side.addEventListener('input', () => attempt(() => chosen && inspect(chosen)));
if (!matchMedia('(prefers-reduced-motion: reduce)').matches) burst();
