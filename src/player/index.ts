/**
 * Transparent video: a source, a gift queue, an element and a packer.
 *
 * @module framepipe/player
 */

export { AlphaVideo, type AlphaVideoEvents, type AlphaVideoInfo } from './alpha-video.js';
export type { AlphaFileOptions, AlphaVideoOptions } from './alpha-video-options.js';
export type { AlphaSide } from './formats/detect.js';
export type { AlphaFormat, AlphaFraming, SlotFit, SlotInfo, TextStyle } from './formats/metadata.js';
export type { Fetch, FileInput } from './load.js';
export type { SlotPicture, SlotValue, SlotValues } from './slots/slot-value.js';
export type { SlotText } from './slots/text.js';
export { checkAsset, type AssetReport, type AssetWarning } from './check-asset.js';
export { AlphaVideoElement, defineAlphaVideo } from './element/alpha-video-element.js';
export type { PackInput } from './pack/art.js';
export type { Footage, PackedSlot, PackOptions } from './pack/options.js';
export { packAlphaVideo, type PackedVideo } from './pack/pack.js';
export { GiftPlayer, type GiftPlayerEvents } from './queue/gift-player.js';
export type { Gift, GiftOutcome, GiftResult, GiftTimings } from './queue/gift.js';
export type { GiftOptions, GiftPlayerOptions } from './queue/options.js';
