/** What vitest says when a browser crashes, does not start or stops answering. Any other error is the test's own. */
const CRASH_OR_HANG =
  /^(Test|Hook) timed out in|Browser connection was closed|Failed to connect to the browser|Failed to run the test/;

const anyIsAFailure = (errors = []) => errors.some(({ message }) => !CRASH_OR_HANG.test(message));

/**
 * Tells the process that started vitest how each file goes, as it goes: a run that hangs writes no report. A file
 * is `passed`, `failed`, or `unfinished`, which is worth another try.
 */
export default class ProgressReporter {
  onTestModuleQueued({ relativeModuleId }) {
    process.send({ file: relativeModuleId, state: 'unfinished' });
  }

  // At once, so that a crash later in the file does not hide it.
  onTestCaseResult(test) {
    const { state, errors } = test.result();
    if (state === 'failed' && anyIsAFailure(errors))
      process.send({ file: test.module.relativeModuleId, state: 'failed' });
  }

  onTestModuleEnd(module) {
    const file = module.relativeModuleId;
    const isOver = [...module.children.allTests('pending')].length === 0;
    if ([module, ...module.children.allSuites()].some((suite) => anyIsAFailure(suite.errors())))
      process.send({ file, state: 'failed' });
    else if (isOver && module.state() === 'passed') process.send({ file, state: 'passed' });
  }

  // Only the page's own errors name a test file.
  onTestRunEnd(_, unhandledErrors) {
    for (const error of unhandledErrors.filter((each) => each.VITEST_TEST_PATH && anyIsAFailure([each])))
      process.send({ file: error.VITEST_TEST_PATH, state: 'failed' });
  }
}
