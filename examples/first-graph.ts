import { Display, Picture } from 'framepipe';
import { saturation, vignette } from 'framepipe/filters';

const canvas = document.querySelector('canvas')!;
const slider = document.querySelector('input')!;

const photo = await Picture.load('photo.jpg');
const color = photo.pipe(saturation()); // pipe returns its target
color.pipe(vignette()).pipe(new Display(canvas));

slider.oninput = () => color.set({ saturation: slider.valueAsNumber });
