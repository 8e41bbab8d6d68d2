import type { CodedPicture } from './inspector.js';

const MAX_BYTES = 2 ** 24;

/** The latest coded pictures, so that another decoder can be brought to where this one is. */
export class ReplayBuffer {
  /** Each begins with a key picture. An open one's leading pictures need the group before it. */
  private groups: CodedPicture[][] = [];
  private bytes = 0;

  add(picture: CodedPicture): void {
    if (picture.isKey) {
      this.groups = [...(picture.startsSequence ? [] : this.groups.slice(-1)), []];
      this.bytes = 0;
    }
    this.groups.at(-1)?.push(picture);
    if ((this.bytes += picture.bytes.length) > MAX_BYTES) this.groups = [];
  }

  /** What a new decoder must be given, up to the latest picture. It is empty if that was too much to keep. */
  pictures(): CodedPicture[] {
    const [[key, ...others] = [], latest = []] = this.groups;
    return key
      ? [{ ...key, restarts: true }, ...others.filter(({ order }) => order > key.order), ...latest]
      : [];
  }
}
