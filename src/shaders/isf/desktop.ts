// ISF's own hosts compile desktop GLSL, which takes `size > 0` for a float `size`. GLSL ES wants `0.0`.

const NAME_THEN_INTEGER = /(\.?)\b([a-z_]\w*) *(?:[-+*/<>]=?|[=!]=) *\d+(?![\w.])/gi;

/** `floats` are names that the header declares. Such code cannot compile as it is, so no working shader changes. */
export function withFloatLiterals(glsl: string, floats: readonly string[]): string {
  const names = new Set(floats);
  for (const [, name] of glsl.matchAll(/\bfloat +(\w+)/g)) names.add(name!);
  // A name may mean something else in another scope, or through a macro.
  for (const [statement] of glsl.matchAll(/#.*|\b(?:u?int|[iu]vec\d)\s+[^;{]*/g)) {
    const declared = statement.startsWith('#') ? /\b(\w+)/g : /(?:\w\s|,)\s*(?=(\w+))/g;
    for (const [, name] of statement.matchAll(declared)) names.delete(name!);
  }
  return glsl.replace(NAME_THEN_INTEGER, (found, dot: string, name: string) =>
    names.has(name) && !dot ? `${found}.0` : found,
  );
}
