/** A verdict from statuses by id. Ids that start with `new` are F2P. */
export function verdictOf(statuses: Record<string, string>, more = {}) {
  const tests = Object.entries(statuses).map(([id, status]) => ({
    id,
    status,
    group: id.startsWith('new') ? 'failToPass' : 'passToPass',
  }));
  const listsOf = (group) => {
    const ids = (passed) =>
      tests
        .filter((test) => test.group === group && (test.status === 'passed') === passed)
        .map(({ id }) => id);
    return { passed: ids(true), failed: ids(false) };
  };
  const resolved = tests.length > 0 && tests.every(({ status }) => status === 'passed');
  const outcome = resolved ? 'resolved' : 'unresolved';
  const [failToPass, passToPass] = [listsOf('failToPass'), listsOf('passToPass')];
  return { resolved, outcome, failToPass, passToPass, tests, warnings: [], ...more };
}
