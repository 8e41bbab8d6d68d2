import { sameNumbers } from '../../base/geometry.js';
import type { Uniform, Uniforms } from './recipe.js';

export function isList(value: Uniform): value is { readonly list: ArrayLike<number> } {
  return typeof value === 'object' && 'list' in value;
}

/** The numbers of a vector, matrix or list. */
export function numbersOf(value: Uniform): ArrayLike<number> | undefined {
  return isList(value) ? value.list : typeof value === 'object' ? value : undefined;
}

/** A definition may fill the same array each time, as gl-matrix encourages. */
export function copyUniforms(uniforms: Uniforms): Uniforms {
  const copy = { ...uniforms };
  for (const name in copy) {
    const value = copy[name]!;
    if (typeof value === 'object')
      copy[name] = isList(value) ? { list: Array.from(value.list) } : Array.from(value);
  }
  return copy;
}

/** Whether two sets of uniforms give the same declarations. */
export function sameLayout(a: Uniforms, b: Uniforms): boolean {
  for (const name in b) if (!(name in a)) return false;
  for (const name in a)
    if (typeof a[name] !== typeof b[name] || numbersOf(a[name]!)?.length !== numbersOf(b[name]!)?.length)
      return false;
  return true;
}

export function sameValues(a: Uniforms, b: Uniforms): boolean {
  for (const name in a) {
    const numbers = numbersOf(a[name]!);
    if (numbers ? !sameNumbers(numbers, numbersOf(b[name]!)) : a[name] !== b[name]) return false;
  }
  return true;
}
