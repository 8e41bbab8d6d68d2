export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `blurRadiusInPixels` becomes `Blur radius in pixels`. */
export function inWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z][a-z])/g, '$1 $2')
    .replace(/ ([A-Z])/g, (start) => start.toLowerCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
