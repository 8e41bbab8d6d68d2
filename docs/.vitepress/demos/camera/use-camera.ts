import { useEventListener } from '@vueuse/core';
import { Camera, FramepipeError, type CameraDevice } from 'framepipe';
import { onScopeDispose, ref, shallowRef, triggerRef, type Ref, type ShallowRef } from 'vue';
import { notice } from '../../theme/notices.js';
import type { Demo } from '../use-demo.js';

export interface CameraControls {
  /** Triggered again when its device or size changes. */
  readonly camera: ShallowRef<Camera | undefined>;
  readonly devices: ShallowRef<readonly CameraDevice[]>;
  readonly mirror: Ref<boolean>;
  start(audio: boolean): Promise<void>;
  switchTo(deviceId: string): Promise<void>;
  /** Missing where the browser cannot, as on phones. */
  readonly shareScreen?: () => Promise<void>;
}

export function useCamera({ context, run }: Demo): CameraControls {
  const camera = shallowRef<Camera>();
  const devices = shallowRef<readonly CameraDevice[]>([]);
  const mirror = ref(false);
  /** While a screen is shared, the camera to go back to. */
  let beforeSharing: { deviceId?: string } | undefined;

  const listCameras = async (): Promise<void> => void (devices.value = await Camera.devices());

  function showSource(): void {
    mirror.value = !beforeSharing && camera.value!.facing !== 'environment';
    triggerRef(camera);
  }

  async function open(audio: boolean): Promise<Camera> {
    try {
      return await Camera.open({ context, facing: 'user', audio });
    } catch (error) {
      if (!(error instanceof FramepipeError && error.code.startsWith('MICROPHONE_'))) throw error;
      const silent = await open(false);
      const problem =
        error.code === 'MICROPHONE_BUSY' ? 'The microphone is in use' : 'There is no microphone';
      notice.value = { text: `${problem}, so recordings will be silent.` };
      return silent;
    }
  }

  async function start(audio: boolean): Promise<void> {
    camera.value = (await open(audio)).on('resize', () => triggerRef(camera)).on('ended', stopSharing);
    showSource();
    await listCameras();
  }

  async function changeTo(source: MediaStream | { deviceId?: string }): Promise<void> {
    const { track, deviceId } = camera.value!;
    try {
      await camera.value!.switchTo(source);
      // A shared screen is ours to stop.
      track.stop();
      beforeSharing = source instanceof MediaStream ? (beforeSharing ?? { deviceId }) : undefined;
      showSource();
    } finally {
      await listCameras();
    }
  }

  function stopSharing(): void {
    const device = beforeSharing;
    if (!device) return;
    run(async () => {
      notice.value = { text: 'The screen is no longer shared. Going back to the camera.' };
      await changeTo(device);
    });
  }

  const shareScreen = async (): Promise<void> => changeTo(await navigator.mediaDevices.getDisplayMedia());

  useEventListener(navigator.mediaDevices, 'devicechange', () => run(listCameras));
  onScopeDispose(() => camera.value?.track.stop());
  return {
    camera,
    devices,
    mirror,
    start,
    switchTo: (deviceId) => changeTo({ deviceId }),
    shareScreen: 'getDisplayMedia' in Object(navigator.mediaDevices) ? shareScreen : undefined,
  };
}
