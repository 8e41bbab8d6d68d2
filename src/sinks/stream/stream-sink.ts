import { checkOptions, type ParamSpecs } from '../../base/params.js';
import { FRAMING, type Framing } from '../../readback/framing.js';
import { createTrackWriter } from './track-writer.js';
import { WriterSink } from './writer-sink.js';

/** For a {@link StreamSink}. Without `size` its frames follow the picture's. */
export interface StreamSinkOptions extends Framing {
  /** While frames come less often than this, the last one is sent again, with nothing drawn. */
  frameRate?: number;
}

const OPTIONS = {
  ...FRAMING,
  frameRate: { type: 'number', default: undefined, limits: [0.01, 240] },
} as const satisfies ParamSpecs;

/**
 * Makes a video track, for WebRTC, of what is piped into it. The track outlives any change to the graph, and
 * holds its last picture while the graph has none.
 */
export class StreamSink extends WriterSink {
  /** The same track for the sink's whole life. */
  readonly track: MediaStreamTrack;
  /** Holds `track`. Add the microphone's to it. */
  readonly stream: MediaStream;

  constructor(options: StreamSinkOptions = {}) {
    const { frameRate, ...framing } = checkOptions('StreamSink', OPTIONS, options);
    const writer = createTrackWriter(!!frameRate);
    super('StreamSink', writer, framing, frameRate);
    this.track = writer.track;
    this.stream = new MediaStream([this.track]);
  }
}
