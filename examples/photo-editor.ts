import { captureBlob, Display, Picture } from 'framepipe';
import type { Filter, GraphNode } from 'framepipe';
import { contrast, exposure, sharpen, whiteBalance } from 'framepipe/filters';

/** Shows a photo with a slider for each parameter. */
export async function editPhoto(
  file: Blob,
  canvas: HTMLCanvasElement,
  panel: HTMLElement,
) {
  const photo = await Picture.load(file, { previewSize: 1600 });
  const steps: Filter[] = [whiteBalance(), exposure(), contrast(), sharpen()];
  let result: GraphNode = photo;
  for (const step of steps) result = result.pipe(step);
  const display = result.pipe(new Display(canvas));
  panel.replaceChildren(...steps.flatMap(slidersFor));

  return {
    save: () => captureBlob(result, { type: 'image/jpeg', quality: 0.92 }),
    close() {
      for (const node of [display, ...steps, photo]) node.dispose();
    },
  };
}

function slidersFor(filter: Filter) {
  const specs = Object.entries(filter.definition.params ?? {});
  return specs.flatMap(([name, spec]) => {
    if (spec.type !== 'number' || !spec.range) return [];
    const [min, max] = spec.range;
    const slider = document.createElement('input');
    Object.assign(slider, { type: 'range', name, min, max, step: 'any' });
    slider.value = String(spec.default);
    slider.oninput = () => filter.set({ [name]: slider.valueAsNumber });

    const label = document.createElement('label');
    label.append(name, slider);
    return label;
  });
}
