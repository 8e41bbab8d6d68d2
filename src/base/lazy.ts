import { coded } from './errors.js';

/** Awaits an `import()` of code that loads on first need. `feature` is what it is for, such as `'movies'`. */
export function lazy<Module>(feature: string, loading: Promise<Module>): Promise<Module> {
  return loading.catch((cause: unknown) => {
    const remedy = 'Check the network. If the site has been deployed again since, reload the page.';
    throw coded(cause, 'LOAD_FAILED', `The code for ${feature} did not load. ${remedy}`);
  });
}
