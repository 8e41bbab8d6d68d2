import compat from '@mdn/browser-compat-data' with { type: 'json' };

/** The oldest browsers that Framepipe runs in. */
export const FLOOR = { safari: 15.4, safari_ios: 15.4, chrome: 98, webview_android: 98, firefox: 115 };

function isOldEnough(statements, version) {
  return [statements].flat().some(({ version_added: added, flags, prefix, alternative_name: alias }) => {
    return !flags && !prefix && !alias && parseFloat(String(added).replace('≤', '')) <= version;
  });
}

/** The browsers at the floor that MDN's data says lack a feature, such as `URL`, or `URL` and `canParse`. */
export function lacking(owner, member) {
  const parent = compat.api[owner] ?? compat.javascript.builtins[owner];
  const feature = member ? (parent?.[member] ?? parent?.[`${member}_static`]) : parent;
  const support = feature?.__compat?.support;
  return support ? Object.keys(FLOOR).filter((name) => !isOldEnough(support[name], FLOOR[name])) : [];
}

/** Each global, and each member of one, that a browser at the floor lacks, as `[owner, member]`. */
export function newerFeatures() {
  return Object.entries({ ...compat.api, ...compat.javascript.builtins }).flatMap(([owner, members]) => {
    if (lacking(owner).length) return [[owner]];
    const names = Object.keys(members).map((name) => name.replace(/_static$/, ''));
    return names.filter((name) => name !== owner && lacking(owner, name).length).map((name) => [owner, name]);
  });
}
