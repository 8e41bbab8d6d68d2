import { captureBlob, createContext, Display, Picture } from 'framepipe';
import type { Filter } from 'framepipe';
import { develop, straighten } from 'framepipe/filters';

/** Shows a photo with a slider for each adjustment. */
export async function editPhoto(
  file: Blob,
  canvas: HTMLCanvasElement,
  panel: HTMLElement,
) {
  const context = createContext({
    colorSpace: 'display-p3',
    precision: 'float16',
  });
  const photo = await Picture.load(file, { context, previewSize: 2048 });
  const level = photo.pipe(straighten());
  const result = level.pipe(develop({ highlights: 0, shadows: 0, clarity: 0 }));
  result.pipe(new Display(canvas));
  panel.replaceChildren(...slidersFor(level), ...slidersFor(result));

  return {
    save: () =>
      captureBlob(result, {
        type: 'image/jpeg',
        quality: 0.92,
        exif: photo.exif,
      }),
    close: () => context.dispose(),
  };
}

function slidersFor(filter: Filter) {
  const specs = Object.entries(filter.definition.params ?? {});
  return specs.flatMap(([name, spec]) => {
    if (spec.type !== 'number' || !spec.range) return [];
    const [min, max] = spec.range;
    const slider = document.createElement('input');
    Object.assign(slider, { type: 'range', name, min, max, step: 'any' });
    slider.valueAsNumber = 0;
    slider.oninput = () => filter.set({ [name]: slider.valueAsNumber });

    const label = document.createElement('label');
    label.append(name, slider);
    return label;
  });
}
