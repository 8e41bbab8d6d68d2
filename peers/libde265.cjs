// `#libde265` is the optional peer, or nothing if it is not installed. No one form of import builds in every
// bundler with and without it, so package.json picks one of the files in this folder.
//
// This is the form for a production build. Turbopack fails on a static import that is missing, and Vite 7 and
// older on a dynamic import in a worker.
exports.importPeer = async () => {
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    return require('@yume-chan/libde265');
  } catch {
    return undefined;
  }
};
