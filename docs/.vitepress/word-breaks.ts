import type { MarkdownRenderer } from 'vitepress';

const LONG_NAME = /[a-z][\w./(]{13,}/gi;
const JOINT = /(?<=[a-z])(?=[A-Z])|(?<=[./(])(?=\w)/g;
/** From this length a name needs to break on a wide screen too. */
const VERY_LONG = 28;

/** Lets a long name in inline code break between its words, so that it cannot push a table off the page. */
export function breakLongNames({ renderer: { rules } }: MarkdownRenderer): void {
  const render = rules.code_inline!;
  rules.code_inline = (...args) =>
    render(...args).replace(LONG_NAME, (name) =>
      name.replace(JOINT, name.length < VERY_LONG ? '<wbr class="narrow">' : '<wbr>'),
    );
}
