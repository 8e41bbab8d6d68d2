import { EncodedPacketSink, type InputVideoTrack } from 'mediabunny';
import type { DecoderConfig } from '../decode/decoder.js';
import { describeStream, type StreamFormat } from '../decode/stream.js';
import type { ColorSpace, FrameOptions } from '../frames/frame-init.js';
import { toBytes } from '../frames/planes.js';
import { matrixCodeOf, spsIn } from '../h264/sequence-set.js';
import { findAlphaLayer, type AlphaLayer } from '../h265/alpha-layer.js';
import * as nal from '../h265/nal-units.js';
import { isH264, isH265 } from '../h265/packet-units.js';
import { readSequenceSet } from '../h265/parameter-sets.js';
import { matrixNamed } from '../yuv.js';
import type { MovieFileOptions } from './movie-options.js';

/** `matrixCode` is the container's, since the demuxer names only the matrices that WebCodecs does. */
export async function formatOf(
  track: InputVideoTrack,
  options: MovieFileOptions,
  matrixCode?: number,
): Promise<StreamFormat> {
  const found = await track.getDecoderConfig();
  const config: DecoderConfig = {
    codec: found?.codec ?? '',
    codedWidth: await track.getCodedWidth(),
    codedHeight: await track.getCodedHeight(),
    description: found?.description && toBytes(found.description, "The track's record"),
  };
  const tags = mergeTags(await track.getColorSpace(), {
    matrix: matrixNamed(matrixCode) ?? matrixIn(config),
  });
  const colorSpace = mergeTags(options.colorSpace, tags, options.untaggedColorSpace);
  const layer = await alphaLayerOf(track, config);
  return describeStream({
    config: layer ? { ...config, description: layer.colorRecord } : config,
    tags,
    presentation: {
      ...(await uprightOf(track, options)),
      colorSpace,
      ...(layer?.premultiplied && { premultiplied: true }),
    },
    alphaRecord: layer?.alphaRecord,
    hasAlphaStream: !!layer || (/^(vp|av01)/.test(config.codec) && (await track.canBeTransparent())),
  });
}

async function alphaLayerOf(track: InputVideoTrack, config: DecoderConfig): Promise<AlphaLayer | undefined> {
  if (!isH265(config) || !config.description) return;
  try {
    const first = await new EncodedPacketSink(track).getFirstPacket();
    return first ? findAlphaLayer(config, first.data) : undefined;
  } catch (error) {
    // Whether the first picture is damaged is for the decoder to say.
    if (!(error instanceof RangeError)) throw error;
  }
}

function matrixIn(config: DecoderConfig): ColorSpace['matrix'] {
  const record = config.description;
  try {
    if (record && isH264(config)) return matrixNamed(matrixCodeOf(spsIn(record)));
    const units = record && isH265(config) ? nal.readRecord(record).units : [];
    const sps = units.find((unit) => nal.typeOf(unit) === nal.SPS);
    return sps && readSequenceSet(sps).presentation.colorSpace?.matrix;
  } catch {
    // Whether the header is damaged is for the decoder to say.
  }
}

async function uprightOf(track: InputVideoTrack, options: MovieFileOptions): Promise<FrameOptions> {
  const rotation = await track.getRotation();
  const size =
    options.squarePixels === false
      ? [await track.getCodedWidth(), await track.getCodedHeight()]
      : [await track.getSquarePixelWidth(), await track.getSquarePixelHeight()];
  const [displayWidth, displayHeight] = rotation % 180 ? size.reverse() : size;
  return { rotation, flip: await track.getFlip(), displayWidth, displayHeight };
}

/** The first value of each tag. One that nobody gives is null, so that a decoder's own guess is not used. */
function mergeTags(...spaces: (ColorSpace | undefined)[]): ColorSpace {
  const first = <Tag extends keyof ColorSpace>(tag: Tag): ColorSpace[Tag] | null =>
    spaces.find((space) => (space?.[tag] ?? null) !== null)?.[tag] ?? null;
  return {
    matrix: first('matrix'),
    fullRange: first('fullRange'),
    primaries: first('primaries'),
    transfer: first('transfer'),
  };
}
