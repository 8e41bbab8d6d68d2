import { SoundPort } from './sound-port.js';
import { NO_DELAY, type ChannelListener, type ChannelState } from './sound-state.js';

interface Member extends ChannelListener {
  untap?(): void;
}

/** The sound of sources that come and go, as that of one. Each plays on the speakers by itself. */
export class SoundGroup extends SoundPort {
  private readonly members = new Map<SoundPort, Member>();

  constructor(name: string) {
    super(name, () => ({ kind: 'mix', channels: [...this.members].map(stateOf) }));
    this.on('change', () => this.members.forEach((member, port) => this.route(port, member)));
  }

  override get speakerGain(): number {
    return 0;
  }

  /** It is a member until it is closed. */
  add(port: SoundPort): void {
    const member: Member = { failed: (error) => port.fail(error) };
    this.members.set(port, member);
    this.route(port, member);
    port.on('error', (error) => this.fail(error)).on('close', () => this.members.delete(port));
  }

  private route(port: SoundPort, member: Member): void {
    const untap = member.untap?.bind(member);
    // Through a node of its own, so that the new route is there before the old one goes.
    const link = this.isTapped && port.describe() && new GainNode(this.bus.context);
    member.untap = link ? port.tap(link, this.isMixed) : undefined;
    if (link) link.connect(this.bus);
    untap?.();
  }
}

function stateOf([port, channel]: [SoundPort, Member]): ChannelState {
  return { channel, input: port.describe(), volume: 1, fade: 0, share: 1, delay: NO_DELAY };
}
