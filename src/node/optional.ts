import { FramepipeError } from '../base/errors.js';

/** Loads an optional peer, or says how to install it. */
export async function optional<Module>(
  installName: string,
  purpose: string,
  load: () => Promise<Module>,
): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    const message = `${purpose} needs a package that did not load. Run: npm install ${installName}`;
    throw new FramepipeError('MISSING_DEPENDENCY', message, { cause });
  }
}
