// Paints the text that it is sent in a context of its own, and sends back the pixels or the error.
import { capture, createContext, TextSource } from 'framepipe';

self.onmessage = async ({ data: options }) => {
  const context = createContext();
  try {
    self.postMessage(await capture(new TextSource({ ...options, context })));
  } catch ({ code, message }) {
    self.postMessage({ code, message });
  } finally {
    context.dispose();
  }
};
