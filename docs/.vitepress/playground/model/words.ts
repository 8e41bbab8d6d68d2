export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** `blurRadiusInPixels` becomes `Blur radius in pixels`. An axis or an acronym keeps its capitals. */
export function inWords(name: string): string {
  const words = name
    .split(/(?=[A-Z][a-z])/)
    .join(' ')
    .replace(/([a-z])(?=[A-Z])/g, '$1 ')
    .replace(/ (A\b|[A-Z][a-z])/g, (start) => start.toLowerCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
