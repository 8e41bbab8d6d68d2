/** A filter's floor: for each pixel of each pass, so many `reads` and a write, with no arithmetic but their mean. */
export function bareReads({ defineFilter, draw }, passes) {
  function pass(image, { reads, filter = 'nearest', format, size }) {
    const taps = Array.from({ length: reads }, (_, at) => `image(uv + vec2(${at}.2 / 1920.0, 0.0))`);
    return draw({
      name: 'reads',
      size,
      inputs: { image: { image, reach: reads, sampling: { filter } } },
      alpha: 'premultiplied',
      opaque: !format,
      format,
      glsl: `return (${taps.join(' + ')}) * ${(1 / reads).toFixed(6)};`,
    });
  }
  return defineFilter({ name: 'reads', build: (_, [image]) => passes.reduce(pass, image) })();
}
