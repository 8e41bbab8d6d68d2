import { coded, FramepipeError, type ErrorCode } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import type { ParamSpecs } from '../../base/params.js';

const FACINGS = ['user', 'environment', 'left', 'right'] as const;

/** Which way a camera looks. On a phone, `user` is the front one and `environment` the back. */
export type Facing = (typeof FACINGS)[number];

/** Which camera to open. All but `deviceId` are wishes, which the browser meets as nearly as it can. */
export interface CameraChoice {
  /** From `Camera.devices()`. */
  deviceId?: string;
  /** `user` is the front camera. It comes before `size` and `frameRate`. */
  facing?: Facing;
  /** With the longer side first, however a phone is held. Default 1280×720. */
  size?: Size;
  /** Default the camera's own. */
  frameRate?: number;
}

/** One entry of {@link Camera.devices}. Until the user has allowed a camera there is at most one, with both empty. */
export interface CameraDevice {
  readonly deviceId: string;
  readonly label: string;
}

export const CHOICE = {
  deviceId: {
    type: 'custom',
    default: undefined,
    expected: 'an id from Camera.devices()',
    check: (value) => (typeof value === 'string' ? value : undefined),
  },
  facing: { type: 'choice', options: FACINGS, default: undefined },
  size: { type: 'size', default: [1280, 720] },
  frameRate: { type: 'number', default: undefined, limits: [1, 1000] },
} as const satisfies ParamSpecs;

const DENIED = [
  'CAMERA_DENIED',
  "may not be used. Allow it in the browser's or the system's settings",
] as const;
const MISSING = ['CAMERA_MISSING', 'was not found. Plug one in, or choose from Camera.devices()'] as const;
const BUSY = ['CAMERA_BUSY', 'could not be started. Close other programs that use it'] as const;
const UNKNOWN = ['UNSUPPORTED', 'could not be opened. Ask from a page that is on show'] as const;

const WITHOUT_SOUND = 'or open the camera without audio';

/** What a camera's code becomes when it is the microphone that is at fault. */
const MICROPHONE: Partial<Record<ErrorCode, readonly [ErrorCode, string]>> = {
  CAMERA_MISSING: ['MICROPHONE_MISSING', `was not found. Plug one in, ${WITHOUT_SOUND}`],
  CAMERA_BUSY: [
    'MICROPHONE_BUSY',
    `could not be started. Close other programs that use it, ${WITHOUT_SOUND}`,
  ],
};

const FAILURES: Readonly<Record<string, readonly [ErrorCode, string]>> = {
  NotAllowedError: DENIED,
  SecurityError: DENIED,
  NotFoundError: MISSING,
  OverconstrainedError: MISSING,
  NotReadableError: BUSY,
  AbortError: BUSY,
  TypeError: ['INVALID_ARGUMENT', 'cannot be asked for in that way. Check the constraints in audio'],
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
  const video = { deviceId: deviceId ? { exact: deviceId } : undefined, width, height, frameRate };
  try {
    const facingMode = facing && { exact: facing };
    return await mediaDevices().getUserMedia({ video: { ...video, facingMode }, audio });
  } catch (cause) {
    const { name } = cause as Error;
    // As a mere wish, facing would lose to the other camera's better size. So it is demanded, and then given up.
    if (facing && name === 'OverconstrainedError') return openDevice({ deviceId, size, frameRate }, audio);
    const [code, problem] = FAILURES[name] ?? UNKNOWN;
    const instead = audio && MICROPHONE[code];
    if (!instead) throw coded(cause, code, `The camera${audio ? ' or microphone' : ''} ${problem}.`);
    // Browsers do not say which of the two failed. If it was the camera, this throws.
    for (const track of (await openDevice({ deviceId, facing, size, frameRate })).getTracks()) track.stop();
    throw coded(cause, instead[0], `The microphone ${instead[1]}.`);
  }
}
