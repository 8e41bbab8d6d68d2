import { keyframes, type Scene } from 'framepipe';
import { brightness, vignette } from 'framepipe/filters';

declare const scene: Scene;
const number = keyframes([{ time: 0, value: 0 }]);
const point = keyframes([
  { time: 0, value: [0, 0] },
  { time: 1, value: [1, 0.5], easing: 'ease' },
]);

export const level: number = brightness({ brightness: number }).set({ brightness: number }).params.brightness;
scene.add(vignette(), { x: number, anchor: point }).set({ opacity: number });
// @ts-expect-error A point is no number.
brightness({ brightness: point });
// @ts-expect-error A switch has no values between its two.
scene.add(vignette(), { visible: number });
