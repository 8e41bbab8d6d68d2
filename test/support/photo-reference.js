// Colour spaces and `develop` on the CPU, from published matrices and with the textbook's HSV. Levels are from 0 to 1.
import { paint, pixelAt } from './images.js';

export const toLinear = (level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
export const toEncoded = (light) => (light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055);

const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);
const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
export const times = (rows, color) => rows.map((row) => dot(row, color));

/** Between linear lights, as rows. */
export const P3_TO_SRGB = [
  [1.2249402, -0.2249402, 0],
  [-0.042057, 1.042057, 0],
  [-0.0196376, -0.078636, 1.0982736],
];
export const SRGB_TO_P3 = [
  [0.822462, 0.177538, 0],
  [0.0331942, 0.9668058, 0],
  [0.0170826, 0.0723974, 0.9105199],
];
export const srgbToP3 = (color) => times(SRGB_TO_P3, color.map(toLinear)).map(toEncoded);
export const p3ToSrgb = (color) =>
  times(P3_TO_SRGB, color.map(toLinear)).map((light) => toEncoded(clamp(light)));

/** An image with `formula` applied to its straight colour. */
export function mapColors(image, formula) {
  return paint(image.width, image.height, (x, y) => {
    const [red, green, blue, alpha] = pixelAt(image, x, y);
    return [...formula([red / 255, green / 255, blue / 255], x, y).map((level) => 255 * level), alpha];
  });
}

export function hueOf([red, green, blue]) {
  const [high, low] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (high === low) return 0;
  const [start, lean] =
    high === red ? [0, green - blue] : high === green ? [120, blue - red] : [240, red - green];
  return (start + (60 * lean) / (high - low) + 360) % 360;
}

function fromHue(hue, low, high) {
  return [5, 3, 1].map((offset) => {
    const sector = (offset + hue / 60 + 6) % 6;
    return high - (high - low) * clamp(Math.min(sector, 4 - sector));
  });
}

export const MIXER_HUES = {
  red: 0,
  orange: 30,
  yellow: 60,
  green: 120,
  aqua: 180,
  blue: 240,
  purple: 270,
  magenta: 300,
};

/** Each colour's share in a hue. */
function sharesOf(hue) {
  const names = Object.keys(MIXER_HUES);
  const index = names.findLastIndex((name) => MIXER_HUES[name] <= hue);
  const next = names[(index + 1) % 8];
  const along = (hue - MIXER_HUES[names[index]]) / ((MIXER_HUES[next] || 360) - MIXER_HUES[names[index]]);
  return { [names[index]]: 1 - along, [next]: along };
}

const WEIGHTS = [0.212639, 0.715169, 0.072192];

/** All but white balance. `detail` is how much lighter the pixel's luma is than its like around it. */
export function developed(color, settings, detail = 0) {
  const of = (name) => settings[name] ?? 0;
  const light = color.map((level) => toLinear(level) * 2 ** of('exposure'));
  const tone = Math.sqrt(dot(light, WEIGHTS));
  const around = Math.max(tone - detail * 2 ** (of('exposure') / 2), 1e-9);
  const bright = Math.max(around - 0.45, 0);
  const lifted =
    around * (1 + (2 ** (1.5 * of('shadows')) - 1) * Math.max(1 - around / 0.7, 0) ** 3) +
    (0.7 * of('highlights') * bright ** 2) / (bright + 0.5);
  let result = (tone * lifted) / around;
  result *= 1 + of('clarity') * (of('clarity') > 0 ? 6 : 3) * detail * (1 - tone / 2 ** (of('exposure') / 2));
  if (result < 1) result *= 1 + 1.4 * of('contrast') * (result - 0.424) * (1 - result);
  result *= 1 + 0.25 * of('whites') * Math.min(result, 1) ** 2;
  const toned = light.map((value) => toEncoded(tone ? value * (result / tone) ** 2 : 0));

  const [hue, low, high] = [hueOf(toned), Math.min(...toned), Math.max(...toned)];
  const shares = sharesOf(hue);
  const mixed = (kind) =>
    Object.entries(shares).reduce((sum, [name, share]) => sum + share * of(name + kind), 0);
  const vivid = (high - low) / Math.max(high, 0.1);
  const vibrance = of('vibrance') * (1 - vivid) * (1 - (shares.orange ?? 0) / 2);
  const strength = (1 + of('saturation')) * (1 + mixed('Saturation')) * (1 + vibrance);
  const grey = Math.sqrt(
    dot(
      toned.map((level) => level ** 2),
      WEIGHTS,
    ),
  );
  const ends = [low, high].map(
    (end) => (grey + (end - grey) * strength) * (1 + 0.4 * mixed('Lightness') * vivid),
  );
  const lift = 0.12 * of('blacks') * Math.max(1 - ends[1], 0) ** 4;
  return fromHue(hue + 30 * mixed('Hue'), ...ends.map((end) => clamp(end + lift)));
}

/** The unnormalised bilateral filter by brute force, at one pixel. Its σ is 1.16 of the grid's cells. */
export function detailAt(image, x, y) {
  const sigma = (1.16 * Math.max(image.width, image.height)) / 32;
  const luma = (column, row) => dot(pixelAt(image, column, row).slice(0, 3), WEIGHTS) / 255;
  const [own, reach] = [luma(x, y), Math.ceil(3 * sigma)];
  let [sum, total] = [0, 0];
  for (let down = -reach; down <= reach; down++) {
    for (let across = -reach; across <= reach; across++) {
      const weight = Math.exp(-(across ** 2 + down ** 2) / (2 * sigma ** 2));
      const difference = own - luma(x + across, y + down);
      sum += weight * difference * Math.max(1 - (difference / 0.25) ** 2, 0) ** 3;
      total += weight;
    }
  }
  return sum / total;
}
