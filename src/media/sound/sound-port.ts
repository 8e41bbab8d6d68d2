import { Emitter } from '../../base/emitter.js';
import { disposedError, FramepipeError } from '../../base/errors.js';
import { audioOutput, glide } from './output.js';
import type { SoundState } from './sound-state.js';

interface PortEvents {
  /** Its volume, or who is listening, has changed. */
  change: [];
  error: [error: FramepipeError];
  close: [];
}

/**
 * The one way out for a source's sound. Live, it is a Web Audio node that players feed, and that the speakers, a track
 * and mixers take from. Offline, it is `describe`. A source keeps its port as `soundPort`.
 */
export class SoundPort extends Emitter<PortEvents> {
  isClosed = false;
  private ownVolume = 0;
  private nodes?: { readonly bus: GainNode; readonly speakers: GainNode };
  private outlet?: MediaStreamAudioDestinationNode;
  private readonly taps = new Set<{ readonly takesSpeakers: boolean }>();

  /** `describe` gives nothing for a source that has no sound. */
  constructor(
    readonly name: string,
    private readonly state: () => SoundState | undefined,
  ) {
    super();
  }

  /** How loud it is on this device's speakers. Tracks, mixers and writers get the sound at its full level. */
  get volume(): number {
    return this.ownVolume;
  }

  set volume(volume: number) {
    this.ownVolume = volume;
    this.changed();
  }

  /** Whether anything besides the speakers takes the live sound. */
  get isTapped(): boolean {
    return this.taps.size > 0;
  }

  /** Whether a mixer has it, and so decides what is heard here. */
  get isMixed(): boolean {
    return [...this.taps].some((tap) => tap.takesSpeakers);
  }

  /** Where players send the live sound. It needs Web Audio. */
  get bus(): GainNode {
    if (this.nodes) return this.nodes.bus;
    const output = audioOutput();
    if (!output) {
      const message = `This ${this.name} has no live sound here, since there is no Web Audio. Use a browser page.`;
      throw new FramepipeError('UNSUPPORTED', message);
    }
    this.nodes = { bus: new GainNode(output), speakers: new GainNode(output, { gain: this.speakerGain }) };
    this.nodes.bus.connect(this.nodes.speakers).connect(output.destination);
    return this.nodes.bus;
  }

  /** The same track for the source's whole life. */
  get track(): MediaStreamTrack {
    if (!this.outlet && this.isClosed) throw disposedError(this.name);
    if (!this.outlet) {
      const output = this.bus.context as AudioContext;
      this.tap((this.outlet = output.createMediaStreamDestination()));
    }
    return this.outlet.stream.getAudioTracks()[0]!;
  }

  describe(): SoundState | undefined {
    return this.isClosed ? undefined : this.state();
  }

  /** Sends the live sound to `target` too, until the result is called. */
  tap(target: AudioNode, takesSpeakers = false): () => void {
    const { bus } = this;
    const tap = { takesSpeakers };
    bus.connect(target);
    this.taps.add(tap);
    // A page that has had a gesture, or is capturing, may start it.
    (bus.context as AudioContext).resume().catch(() => undefined);
    this.changed();
    return () => {
      if (!this.taps.delete(tap)) return;
      bus.disconnect(target);
      this.changed();
    };
  }

  /** Tells the mixers that have it. */
  fail(error: FramepipeError): void {
    this.emit('error', error);
  }

  /** Ends the track. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.emit('close');
    this.removeAllListeners();
    this.taps.clear();
    if (this.outlet) this.track.stop();
    this.nodes?.bus.disconnect();
    this.nodes?.speakers.disconnect();
  }

  /** How loud the port itself makes the speakers. */
  get speakerGain(): number {
    return this.isMixed ? 0 : this.ownVolume;
  }

  private changed(): void {
    if (this.nodes) glide(this.nodes.speakers, this.speakerGain);
    this.emit('change');
  }
}
