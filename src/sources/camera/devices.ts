import { coded, FramepipeError, type ErrorCode } from '../../core/errors.js';
import type { Size } from '../../core/geometry.js';
import type { ParamSpecs } from '../../core/params.js';

/** Which way a phone's camera looks: `user` is the front one. */
export type Facing = 'user' | 'environment';

/** Which camera to open. All but `deviceId` are wishes, which the browser meets as nearly as it can. */
export interface CameraChoice {
  /** From `Camera.devices()`. */
  deviceId?: string;
  /** `user` is the front camera. */
  facing?: Facing;
  /** Default 1280×720. */
  size?: Size;
  /** Default the camera's own. */
  frameRate?: number;
}

/** One entry of {@link Camera.devices}. */
export interface CameraDevice {
  readonly deviceId: string;
  /** Empty until the user has allowed a camera. */
  readonly label: string;
}

export const CHOICE = {
  deviceId: {
    type: 'custom',
    default: undefined,
    expected: 'an id from Camera.devices()',
    check: (value) => (typeof value === 'string' ? value : undefined),
  },
  facing: { type: 'choice', options: ['user', 'environment'], default: undefined },
  size: { type: 'size', default: [1280, 720] },
  frameRate: { type: 'number', default: undefined, limits: [1, 1000] },
} as const satisfies ParamSpecs;

const DENIED = [
  'CAMERA_DENIED',
  "may not be used. Allow it in the browser's or the system's settings",
] as const;
const MISSING = ['CAMERA_MISSING', 'was not found. Plug one in, or choose from Camera.devices()'] as const;
const BUSY = ['CAMERA_BUSY', 'could not be started. Close other programs that use it'] as const;

const FAILURES: Readonly<Record<string, readonly [ErrorCode, string]>> = {
  NotAllowedError: DENIED,
  SecurityError: DENIED,
  NotFoundError: MISSING,
  OverconstrainedError: MISSING,
  NotReadableError: BUSY,
  AbortError: BUSY,
};

function mediaDevices(): MediaDevices {
  const devices = (globalThis.navigator as Navigator | undefined)?.mediaDevices;
  if (devices) return devices;
  throw new FramepipeError(
    'UNSUPPORTED',
    'There are no cameras here. Use a browser page on HTTPS or localhost.',
  );
}

export async function listCameras(): Promise<CameraDevice[]> {
  const devices = await mediaDevices().enumerateDevices();
  return devices
    .filter(({ kind }) => kind === 'videoinput')
    .map(({ deviceId, label }) => ({ deviceId, label }));
}

export async function openDevice(
  { deviceId, facing, size, frameRate }: CameraChoice,
  audio: boolean | MediaTrackConstraints = false,
): Promise<MediaStream> {
  const [width, height] = size ?? [];
  // Before the user has allowed a camera, every id is empty.
  const video = {
    deviceId: deviceId ? { exact: deviceId } : undefined,
    facingMode: facing,
    width,
    height,
    frameRate,
  };
  try {
    return await mediaDevices().getUserMedia({ video, audio });
  } catch (cause) {
    const [code, problem] = FAILURES[(cause as Error).name] ?? [
      'UNSUPPORTED',
      'could not be opened. Check the options',
    ];
    throw coded(cause, code, `The camera${audio ? ' or microphone' : ''} ${problem}.`);
  }
}
