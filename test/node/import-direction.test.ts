import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

test.for([
  ['src/base/abort.ts', "import '../sinks/index.js';", 'base may not import sinks'],
  [
    'src/filters/luminance.ts',
    "await lazy('', import('../sources/picture.js'));",
    'filters may not import sources',
  ],
  ['src/media/fetch.ts', "export type { Context } from '../core/index.js';", 'media may not import core'],
  ['src/sinks/index.ts', "import '../core/render/run.js';", 'through its index'],
  ['src/core/recipe/draw.ts', "export type { Run } from '../render/run.js';", 'may not import core/render'],
  ['src/sources/frames/textures.ts', "import '../camera/camera.js';", 'closes a circle'],
  ['src/sources/picture.ts', "import 'node:fs';", 'in a browser too'],
])('the linter stops %s from saying %s', async ([filePath, code, reason]) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages).toMatchObject([{ ruleId: 'framepipe/layers', message: expect.stringContaining(reason) }]);
});
