// Firefox's <video> starts with the frames that an edit list hides, and still stops after the list's length.
import { FramepipeError } from '../../base/errors.js';
import { createCanvas2D } from '../../base/canvas.js';
import type { ByteReader } from '../bytes/byte-reader.js';
import { MediaUrl } from '../media-url.js';
import type { Mp4Header } from '../mp4/header.js';
import { borrowElement, returnElement } from '../sound/output.js';
import { patched } from './movie-bytes.js';

/** A white frame, which its edit list hides, and then a black one. */
const TRIMMED =
  'AAAAIGZ0eXBpc29tAAACAGlzb21pc28yYXZjMW1wNDEAAAMHbW9vdgAAAGxtdmhkAAAAAAAAAAAAAAAAAAAD6AAAA+gAAQAAAQAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAgAAAlZ0cmFrAAAAXHRraGQAAAADAAAAAAAAAAAAAAABAAAAAAAAA+gAAAAAAAAAAAAAAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAAAAABAAAAAAEAAAABAAAAAAAAkZWR0cwAAABxlbHN0AAAAAAAAAAEAAAPoAABAAAABAAAAAAHObWRpYQAAACBtZGhkAAAAAAAAAAAAAAAAAABAAAAAgABVxAAAAAAALWhkbHIAAAAAAAAAAHZpZGUAAAAAAAAAAAAAAABWaWRlb0hhbmRsZXIAAAABeW1pbmYAAAAUdm1oZAAAAAEAAAAAAAAAAAAAACRkaW5mAAAAHGRyZWYAAAAAAAAAAQAAAAx1cmwgAAAAAQAAATlzdGJsAAAAuXN0c2QAAAAAAAAAAQAAAKlhdmMxAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAAAAEAAQABIAAAASAAAAAAAAAABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAGP//AAAAL2F2Y0MBQsAK/+EAF2dCwArZBCbARAAAAwAEAAADAAg8SJkgAQAFaMuDyyAAAAAQcGFzcAAAAAEAAAABAAAAFGJ0cnQAAAAAAAABCAAAAQgAAAAYc3R0cwAAAAAAAAABAAAAAgAAQAAAAAAUc3RzcwAAAAAAAAABAAAAAQAAABxzdHNjAAAAAAAAAAEAAAABAAAAAgAAAAEAAAAcc3RzegAAAAAAAAAAAAAAAgAAAB4AAAAkAAAAFHN0Y28AAAAAAAAAAQAAAzcAAAA9dWR0YQAAADVtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABtZGlyYXBwbAAAAAAAAAAAAAAAAAhpbHN0AAAACGZyZWUAAABKbWRhdAAAABpliIQFf///D0UAAT/PJycnXXXXXXXXXXXXgAAAACBBmjgK/N//8PRQABQt+J8T4nz+fz+fz+fz+fz+fz+fwA==';
/** An element that loads nothing until it is played, as on iOS, is taken at its word after this long. */
const PROBE_MS = 3000;
const [PART_BYTES, MAX_BYTES] = [2 ** 22, 2 ** 29];

let showsHidden: Promise<boolean> | undefined;

/** Whether this browser's `<video>` shows the frames that an edit list hides. */
export function elementShowsHidden(): Promise<boolean> {
  return (showsHidden ??= probe());
}

async function probe(): Promise<boolean> {
  const url = new MediaUrl(Uint8Array.from(atob(TRIMMED), (letter) => letter.charCodeAt(0)));
  const video = borrowElement('video');
  const listening = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  await new Promise((resolve) => {
    timer = setTimeout(resolve, PROBE_MS);
    for (const event of ['loadeddata', 'error']) video.addEventListener(event, resolve, listening);
    video.src = url.href;
  });
  const canvas = createCanvas2D([1, 1]);
  if (video.readyState >= video.HAVE_CURRENT_DATA) canvas.drawImage(video, 0, 0);
  clearTimeout(timer);
  listening.abort();
  returnElement(video);
  url.revoke();
  return canvas.getImageData(0, 0, 1, 1).data[0]! > 127;
}

/** A copy of the file whose tracks last `seconds` longer, so that such an element reaches their ends. */
export async function lengthened(
  reader: ByteReader,
  header: Mp4Header,
  seconds: number,
  name: string,
): Promise<Blob> {
  const size = await reader.size();
  if (size > MAX_BYTES) {
    const message = `${name} is trimmed, which this browser's <video> follows only in files of up to 512 MiB.`;
    throw new FramepipeError('UNSUPPORTED', `${message} Encode it again.`);
  }
  const patches = header.tracks.flatMap((track) => track.lengthen(seconds));
  const parts = [];
  for (let at = 0; at < size; at += PART_BYTES) {
    const part = patched(await reader.read(at, Math.min(size, at + PART_BYTES)), at, patches);
    parts.push(new Blob([part as BlobPart]));
  }
  return new Blob(parts);
}
