import { disposedError, FramepipeError, show } from '../base/errors.js';
import { holdMicrophone } from '../media/sound/audio-session.js';
import { audioOutput } from '../media/sound/output.js';
import { SoundPort } from '../media/sound/sound-port.js';
import { isSoundSource, liveTrackOf, portOf, type SoundSource } from '../media/sound/sound-source.js';

/** What a {@link Mixer} takes: anything with sound, a track or a stream, or a Web Audio node. */
export type MixerInput = SoundSource | AudioNode;

/** A source's port. For a track or a node, one is made when `open` is called, and is the caller's to close. */
export interface Feed {
  readonly isLive: boolean;
  open(): SoundPort;
}

/** It throws unless the source has sound. */
export function feedOf(source: unknown): Feed {
  const port = portOf(source);
  const { name = 'source', disposed } = Object(source) as { name?: string; disposed?: boolean };
  if (disposed) throw disposedError(port?.name ?? name);
  if (port?.describe()) return { isLive: false, open: () => port };
  if (typeof AudioNode !== 'undefined' && source instanceof AudioNode && source.numberOfOutputs)
    return { isLive: true, open: () => portOfNode(source) };
  const track = isSoundSource(source) && liveTrackOf(source);
  if (track) return { isLive: true, open: () => portOfTrack(track) };
  throw new FramepipeError(
    'INVALID_ARGUMENT',
    isSoundSource(source)
      ? `This ${name} has no sound, or its track has ended. Check hasAudio or audioTrack before adding it to a Mixer.`
      : `A Mixer was given ${show(source)}. Pass a Sound, a movie, a GiftPlayer, a camera, an audio track or an AudioNode.`,
  );
}

function livePort(name: string): SoundPort {
  return new SoundPort(name, () => ({ kind: 'live' }));
}

function portOfTrack(track: MediaStreamTrack): SoundPort {
  const port = livePort('track');
  const stream = new MediaStream([track]);
  const { bus } = port;
  const node = (bus.context as AudioContext).createMediaStreamSource(stream);
  const isDevice = !!track.getSettings().groupId;
  const release = isDevice ? holdMicrophone() : undefined;
  // Chromium decodes a call's sound only while some element plays it.
  const element: HTMLAudioElement | undefined = isDevice
    ? undefined
    : Object.assign(new Audio(), { muted: true, srcObject: stream });
  const unplugged = (): void => {
    const message = `Microphone '${track.label}' was unplugged, or is no longer allowed. Add another to the Mixer.`;
    if (isDevice) port.fail(new FramepipeError('CAMERA_UNPLUGGED', message));
  };
  element?.play().catch(() => undefined);
  node.connect(bus);
  track.addEventListener('ended', unplugged);
  return port.on('close', () => {
    track.removeEventListener('ended', unplugged);
    node.disconnect();
    release?.();
    if (element) element.srcObject = null;
  });
}

function portOfNode(node: AudioNode): SoundPort {
  const isOurs = node.context === audioOutput();
  if (!isOurs && !(node.context instanceof AudioContext)) {
    const message =
      'A Mixer cannot take a node of an OfflineAudioContext. Render it, and pass the buffer to Sound.open.';
    throw new FramepipeError('INVALID_ARGUMENT', message);
  }
  // Nodes of two contexts can be joined only through a track.
  const bridge = isOurs ? undefined : new MediaStreamAudioDestinationNode(node.context as AudioContext);
  const track = bridge?.stream.getAudioTracks()[0];
  const port = track ? portOfTrack(track) : livePort('AudioNode');
  const link = node.connect(bridge ?? port.bus);
  return port.on('close', () => {
    track?.stop();
    try {
      node.disconnect(link);
    } catch {
      // Its owner has disconnected it already.
    }
  });
}
