/** Whether `code` runs in a worker made from a `blob:` URL. Only trying shows if a content security policy allows it. */
export async function runsInBlobWorker(code = ''): Promise<boolean> {
  const url = URL.createObjectURL(new Blob([code, ';postMessage(0)'], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  try {
    await new Promise((onmessage, reject) => {
      // Returning false keeps the failure from the page's own error handler.
      const onerror = (): boolean => (reject(new Error()), false);
      worker = Object.assign(new Worker(url), { onmessage, onerror });
    });
    return true;
  } catch {
    return false;
  } finally {
    worker?.terminate();
    URL.revokeObjectURL(url);
  }
}
