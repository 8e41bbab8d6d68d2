// What every demo page shares: the navigation, the error line, saving and dropping files.
import './style.css';

const PAGES: Record<string, string> = {
  './': 'Live room',
  './graph.html': 'One draw',
  './studio.html': 'Studio',
  './depth.html': 'Depth',
  './camera.html': 'Camera',
  './h265.html': 'H.265',
};

const nav = document.createElement('nav');
nav.append(Object.assign(document.createElement('strong'), { textContent: 'Framepipe' }));
for (const [href, textContent] of Object.entries(PAGES)) {
  const link = nav.appendChild(Object.assign(document.createElement('a'), { href, textContent }));
  if (link.pathname === location.pathname) link.ariaCurrent = 'page';
}
const alert = Object.assign(document.createElement('p'), { role: 'alert' });
document.body.prepend(nav, alert);

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (element instanceof type) return element;
  throw new Error(`The page has no ${type.name} #${id}.`);
}

export function showError(error: unknown): void {
  alert.textContent = error instanceof Error ? error.message : String(error);
}

/** Runs what the user asked for, and shows its error if it fails. */
export function attempt(action: () => unknown): void {
  alert.textContent = '';
  (async () => await action())().catch(showError);
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Calls `open` with a file that is dropped on the page or chosen in `picker`. */
export function onFile(picker: HTMLInputElement, open: (file: File) => unknown): void {
  const take = (files: FileList | null | undefined): void => attempt(() => files?.[0] && open(files[0]));
  picker.addEventListener('change', () => take(picker.files));
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') take(event.dataTransfer?.files);
    });
  }
}
