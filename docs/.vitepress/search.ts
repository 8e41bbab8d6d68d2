import type { DefaultTheme } from 'vitepress';

// These functions are sent to the browser as text, so each must stand alone.
export const search: DefaultTheme.LocalSearchOptions = {
  miniSearch: {
    options: {
      /** `colorDodgeBlend` is found by its whole name, and by each of its words. */
      tokenize: (text) =>
        text
          .replace(/\bh\.(?=26)/gi, 'h')
          .split(/[^\p{L}\p{N}]+/u)
          .flatMap((name) => {
            const words = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').split(' ');
            return words.length > 1 ? [name, ...words] : words;
          }),
      processTerm: (term) => term.toLowerCase().replace('colour', 'color').replace('grey', 'gray'),
    },
    searchOptions: {
      combineWith: 'AND',
      /** A thing's own entry comes first, and the API's many mentions of it last. */
      boostDocument(id: string, term, fields) {
        const { title, titles } = fields as { title: string; titles: string[] };
        const isApi = id.includes('/api/');
        const isEntry = isApi ? !titles.length : id.includes('/filters/') && /^[a-z]/.test(title);
        if (!isEntry) return isApi ? 0.3 : 1;
        return (title.toLowerCase().replace(/\W/g, '') === term ? 8 : 1) * (isApi ? 1 : 2);
      },
    },
  },
};
