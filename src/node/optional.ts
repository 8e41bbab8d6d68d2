import { FramepipeError } from '../base/errors.js';

/** Loads an optional peer, or says how to install or repair it. `installName` may end with a version. */
export async function optional<Module>(
  installName: string,
  purpose: string,
  load: () => Promise<Module>,
): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    throw explain(installName, purpose, cause);
  }
}

/** The same, for a package that is loaded with `require`. */
export function optionalNow<Module>(installName: string, purpose: string, load: () => Module): Module {
  try {
    return load();
  } catch (cause) {
    throw explain(installName, purpose, cause);
  }
}

function explain(installName: string, purpose: string, cause: unknown): FramepipeError {
  const name = installName.replace(/(.)@.*/, '$1');
  const reason = cause instanceof Error ? cause.message : String(cause);
  if (reason.includes('did not self-register')) {
    const message = `${purpose} needs ${name}, which only one thread of a process can load, and another has. Use child processes in place of worker threads.`;
    return new FramepipeError('UNSUPPORTED', message, { cause });
  }
  // Node quotes the name of what it could not find, which may be one of the package's own dependencies.
  const message = reason.includes(`'${name}'`)
    ? `${purpose} needs ${name}, which is not installed. Run: npm install ${installName}`
    : `${purpose} needs ${name}, which is installed but did not load. If it was built for another version of Node, or not built, run: npm rebuild ${name} (${reason.slice(0, 300)})`;
  return new FramepipeError('MISSING_DEPENDENCY', message, { cause });
}
