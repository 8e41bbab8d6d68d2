/** A file's address, or the file itself. */
export type FileData = string | URL | Blob | ArrayBuffer | ArrayBufferView;

export function isAddress(input: unknown): input is string | URL {
  return typeof input === 'string' || input instanceof URL;
}

/** Where a media element finds a file. */
export class MediaUrl {
  private objectUrl?: string;

  constructor(private readonly input: FileData) {}

  get href(): string {
    const { input } = this;
    if (isAddress(input)) return String(input);
    return (this.objectUrl ??= URL.createObjectURL(new Blob([input as BlobPart])));
  }

  revoke(): void {
    if (this.objectUrl) URL.revokeObjectURL(this.objectUrl);
  }
}
