import { FramepipeError } from '../base/errors.js';

/**
 * Throws if an answer is a web page, which servers send for a missing file or a login. Some call every file
 * `text/html`, so its bytes decide.
 */
export async function refuseWebPage(response: Response, name: string): Promise<void> {
  const reader = response.clone().body?.getReader();
  const start = await reader?.read().catch(() => undefined);
  reader?.cancel().catch(() => {});
  const text = new TextDecoder().decode(start?.value?.subarray(0, 1024));
  if (!/^\s*(<!--[^]*?-->\s*)?<(!doctype html|html|head|body|script|meta)\b/i.test(text)) return;
  response.body?.cancel().catch(() => {});
  const remedy =
    'Check that the file is there (with Vite, in the public folder), and whether it needs a login.';
  throw new FramepipeError('LOAD_FAILED', `${name} answered with a web page. ${remedy}`);
}
