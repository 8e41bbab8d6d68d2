import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

test.for([
  ['src/core/abort.ts', '../sinks/capture.js'],
  ['src/filters/luminance.ts', '../sources/picture.js'],
])('the linter stops %s from importing %s', async ([filePath, other]) => {
  const overrideConfig = (await import('typescript-eslint')).default.configs.disableTypeChecked;
  const [{ messages }] = await new ESLint({ overrideConfig }).lintText(`import '${other}';`, { filePath });
  expect(messages).toMatchObject([{ ruleId: 'no-restricted-imports' }]);
});
