import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { layers } from './scripts/layers-rule.mjs';

export default tseslint.config(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ['src/**/*.ts', 'docs/.vitepress/{demos,playground}/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // Vue's proxies cannot reach #private fields.
      'no-restricted-syntax': [
        'error',
        { selector: 'PrivateIdentifier', message: 'Use `private` instead.' },
        {
          selector: "ImportExpression[source.value=/^\\./]:not(CallExpression[callee.name='lazy'] > *)",
          message: 'Wrap it in `lazy`, so that a chunk that fails to load gives a coded error.',
        },
      ],
    },
  },
  // vue-tsc checks the components' types, and Prettier their layout.
  vue.configs['flat/recommended-error'],
  { rules: vue.configs['no-layout-rules'].rules },
  { files: ['**/*.vue'], languageOptions: { parserOptions: { parser: tseslint.parser } } },
  {
    files: ['docs/.vitepress/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: '/src/', message: 'The site is built on the public API alone.' }] },
      ],
    },
  },
  {
    files: ['src/**/*.ts'],
    plugins: { framepipe: { rules: { layers } } },
    rules: { 'framepipe/layers': 'error' },
  },
);
