export type { SeiMessage } from '../../media/live/demux/sei.js';
export type { LiveFormat } from '../../media/live/demux/sniff.js';
export type { SocketLike } from '../../media/live/net/socket.js';
export type { LiveDecoderName } from '../../media/live/play/picture-player.js';
export type { LiveState, LiveStats } from '../../media/live/status.js';
export {
  LiveStream,
  type LiveStreamInput,
  type LiveRecording,
  type LiveStreamEvents,
} from './live-stream.js';
export type { LiveStreamOptions } from './options.js';
