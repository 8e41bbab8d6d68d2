/** Leaves the import as it is if the peer is installed, and takes it out if not. */
module.exports = function ifInstalled(source) {
  return this.getResolve({ dependencyType: 'esm' })(this.context, '@yume-chan/libde265').then(
    () => source,
    () => 'export async function importPeer() {}',
  );
};
