import { imitateGpu } from './gpu.js';

/**
 * A browser of 2022 that lacks all that any of Safari 15.4, Chrome 98 and Firefox 115 lacks. `features` are those, as
 * `[owner, member]`, from MDN's data.
 */
export function oldBrowser(features) {
  for (const [name, member] of features) {
    const owner = name === 'TypedArray' ? Object.getPrototypeOf(Uint8Array) : globalThis[name];
    if (!member || name === 'Window') Reflect.deleteProperty(globalThis, member ?? name);
    else for (const holder of [owner, owner?.prototype]) if (holder) Reflect.deleteProperty(holder, member);
  }
  imitateGpu('Apple GPU');
}
