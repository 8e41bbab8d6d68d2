/** Tells the process that started vitest how each file goes, as it goes: a run that hangs writes no report. */
export default class ProgressReporter {
  onTestModuleQueued({ relativeModuleId }) {
    process.send({ file: relativeModuleId, passed: false });
  }

  onTestModuleEnd(module) {
    const isOver = [...module.children.allTests('pending')].length === 0;
    process.send({ file: module.relativeModuleId, passed: isOver && module.state() === 'passed' });
  }
}
