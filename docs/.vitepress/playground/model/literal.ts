/** Plain data as TypeScript. */
export function literal(value: unknown): string {
  if (typeof value === 'string') return /^[ -&(-[\]-~]*$/.test(value) ? `'${value}'` : JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || !value) return String(value);
  // A slot's name comes from a file, and may be anything.
  const keyOf = (key: string): string => (/^[a-z]\w*$/i.test(key) ? key : `[${literal(key)}]`);
  const fields = Object.entries(value).map(([key, field]) => `${keyOf(key)}: ${literal(field)}`);
  return fields.length ? `{ ${fields.join(', ')} }` : '{}';
}
