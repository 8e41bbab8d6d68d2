import { blobReader } from '../../media/bytes/byte-reader.js';
import { boxesIn, boxesOf, createBox, type Box } from '../../media/mp4/boxes.js';
import { chunkOffsetsOf } from '../formats/mp4-head.js';

/** A writer's MP4 with a `vapc` box before its index, so that a player has both before the first frame comes. */
export async function withMetadataFirst(video: Blob, metadata: object): Promise<Blob> {
  const vapc = createBox('vapc', JSON.stringify(metadata));
  let place!: Box;
  for await (place of boxesIn(blobReader(video))) if (place.type === 'moov') break;
  const index = new Uint8Array(await video.slice(place.start, place.end).arrayBuffer());
  const [moov] = boxesOf(index);
  // A gift is far smaller than the 4 GiB past which offsets take 64 bits.
  for (const offsets of chunkOffsetsOf(moov!) as DataView[])
    for (let at = 0; at < offsets.byteLength; at += 4)
      offsets.setUint32(at, offsets.getUint32(at) + vapc.length);
  return new Blob([video.slice(0, place.start), vapc, index, video.slice(place.end)], { type: video.type });
}
