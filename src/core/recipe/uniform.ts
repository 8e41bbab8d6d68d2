import { sameNumbers } from '../geometry.js';
import type { Uniform, Uniforms } from './recipe.js';

export function isList(value: Uniform): value is { readonly list: ArrayLike<number> } {
  return typeof value === 'object' && 'list' in value;
}

/** The numbers of a vector, matrix or list. */
export function numbersOf(value: Uniform): ArrayLike<number> | undefined {
  return isList(value) ? value.list : typeof value === 'object' ? value : undefined;
}

/** Whether two sets of uniforms give the same declarations. */
export function sameLayout(a: Uniforms, b: Uniforms): boolean {
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length &&
    names.every(
      (name) =>
        typeof a[name] === typeof b[name] && numbersOf(a[name]!)?.length === numbersOf(b[name]!)?.length,
    )
  );
}

export function sameValues(a: Uniforms, b: Uniforms): boolean {
  return Object.entries(a).every(([name, value]) =>
    typeof value === 'object' ? sameNumbers(numbersOf(value), numbersOf(b[name]!)) : value === b[name],
  );
}
