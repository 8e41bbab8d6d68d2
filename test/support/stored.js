import { capture } from 'framepipe';

/** A node's premultiplied bytes. */
export const stored = (node, options) => capture(node, { premultiplied: true, ...options });
