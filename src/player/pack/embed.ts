import { viewOf } from '../../media/binary.js';
import { blobReader } from '../../media/bytes/byte-reader.js';
import { boxesIn, boxesOf, childrenOf, createBox, descendant, type Box } from '../../media/mp4/boxes.js';

/** A writer's MP4 with a `vapc` box before its index, so that a player has both before the first frame comes. */
export async function withMetadataFirst(video: Blob, metadata: object): Promise<Blob> {
  const vapc = createBox('vapc', JSON.stringify(metadata));
  let place!: Box;
  for await (place of boxesIn(blobReader(video))) if (place.type === 'moov') break;
  const index = new Uint8Array(await video.slice(place.start, place.end).arrayBuffer());
  const [moov] = boxesOf(index);
  for (const track of childrenOf(moov)) shiftChunks(descendant(track, 'mdia/minf/stbl/stco'), vapc.length);
  return new Blob([video.slice(0, place.start), vapc, index, video.slice(place.end)], { type: video.type });
}

/** A gift is far smaller than the 4 GiB past which offsets take 64 bits. */
function shiftChunks(offsets: Box | undefined, bytes: number): void {
  if (!offsets) return;
  const view = viewOf(offsets.body);
  for (let at = 8; at < view.byteLength; at += 4) view.setUint32(at, view.getUint32(at) + bytes);
}
