/** Stable names for what can go wrong. `docs/errors.md` explains each. */
export type ErrorCode =
  | 'ABORTED'
  | 'BLOCKED_ORIGIN'
  | 'CALLBACK_FAILED'
  | 'CAMERA_BUSY'
  | 'CAMERA_DENIED'
  | 'CAMERA_MISSING'
  | 'CAMERA_UNPLUGGED'
  | 'CONTEXT_LOST'
  | 'CYCLE'
  | 'DECODE_FAILED'
  | 'DISPOSED'
  | 'ENCODE_FAILED'
  | 'INVALID_ARGUMENT'
  | 'INVALID_FILTER'
  | 'INVALID_FRAME'
  | 'INVALID_METADATA'
  | 'INVALID_MODEL'
  | 'INVALID_PARAMETER'
  | 'INVALID_PRESET'
  | 'INVALID_TABLE'
  | 'LAYOUT_UNKNOWN'
  | 'LOAD_FAILED'
  | 'MICROPHONE_BUSY'
  | 'MICROPHONE_MISSING'
  | 'MISSING_DEPENDENCY'
  | 'MIXED_CONTEXTS'
  | 'MODEL_FAILED'
  | 'NO_FRAME'
  | 'PLAYBACK_BLOCKED'
  | 'SHADER_FAILED'
  | 'TIMED_OUT'
  | 'TOO_LARGE'
  | 'UNSUPPORTED'
  | 'WEBGL_UNAVAILABLE';

/** Where an author's GLSL does not compile. */
export interface ShaderFault {
  readonly filter: string;
  /** `GLSL` for the filter's own function, or `helper`. */
  readonly part: string;
  /** Within that text, from 1. */
  readonly line: number;
  /** In the compiler's words. */
  readonly complaint: string;
}

/** Everything that Framepipe throws, rejects with or emits. */
export class FramepipeError extends Error {
  override readonly name = 'FramepipeError';
  /** Set on a `SHADER_FAILED` that lies in a filter's own text. */
  declare readonly fault?: ShaderFault;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Gives a foreign error a code and says what was being done. Our own pass through. */
export function coded(cause: unknown, code: ErrorCode, message: string): FramepipeError {
  if (cause instanceof FramepipeError) return cause;
  return new FramepipeError(code, `${message} (${String(cause)})`, { cause });
}

export function argumentError(message: string): FramepipeError {
  return new FramepipeError('INVALID_ARGUMENT', message);
}

export function disposedError(name: string): FramepipeError {
  return new FramepipeError('DISPOSED', `This ${name} was disposed. Create a new one.`);
}

export function contextLostError(): FramepipeError {
  return new FramepipeError(
    'CONTEXT_LOST',
    "The WebGL context was lost. Try again after its 'restored' event.",
  );
}

/** A short rendering of a caller's value for a message. */
export function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.slice(0, 9).map(showFlat).join(', ')}]`;
  return showFlat(value);
}

function showFlat(value: unknown): string {
  if (typeof value === 'string') return `'${value.slice(0, 60)}'`;
  return Object(value) === value ? Object.prototype.toString.call(value) : String(value);
}
