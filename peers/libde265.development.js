// Vite's development server has no `require`.
export async function importPeer() {
  try {
    return await import('@yume-chan/libde265');
  } catch {
    return undefined;
  }
}
