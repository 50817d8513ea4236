import assert from 'node:assert/strict';
import { readOutcomes } from '../../src/reports/outcomes';
import { recorded } from './project';

const statuses = (logs) => Object.fromEntries(readOutcomes(logs).map(({ id, status }) => [id, status]));

describe('reading the outcomes of a run that lists no tests', () => {
  const reference = () => statuses(recorded('python', 'report.json'));

  it('reads pytest-json-report, with a file that could not be collected as an error', () => {
    const found = reference();
    assert.equal(Object.keys(found).length, 28);
    assert.equal(found['tests/test_cart.py::test_passes'], 'passed');
    assert.equal(found['tests/test_cart.py::test_cases[c - d]'], 'failed');
    assert.equal(found['tests/test_cart.py::test_teardown'], 'error');
    assert.equal(found['tests/test_cart.py::test_known_bug'], 'skipped');
    assert.equal(found['tests/test_import.py'], 'error');
  });

  for (const output of ['junit.xml', 'pytest-colour.txt', 'pytest-xdist.txt']) {
    it(`finds the same in ${output}`, () =>
      assert.deepEqual(statuses(recorded('python', output)), reference()));
  }

  it("finds all but the skipped tests, which it does not name, in pytest's summary", () => {
    const named = Object.entries(reference()).filter(([id]) => !id.endsWith('test_skipped'));
    assert.deepEqual(statuses(recorded('python', 'pytest-no.txt')), Object.fromEntries(named));
  });

  it('prefers ctrf to console output, unless it is cut short', () => {
    const [ctrf] = recorded('python', 'ctrf.json');
    const console = recorded('python', 'pytest-long.txt');
    const setup = 'tests/test_cart.py::test_setup';
    assert.equal(statuses([...console, ctrf])[setup], 'failed');
    assert.equal(statuses([...console, { ...ctrf, text: ctrf.text.slice(0, 500) }])[setup], 'error');
  });

  it('reads unittest through docstrings and printed output', () => {
    assert.deepEqual(statuses(recorded('python', 'unittest.txt')), {
      'tests.test_unit.CartTest.test_cases (n=1)': 'failed',
      'tests.test_unit.CartTest.test_chained': 'error',
      'tests.test_unit.CartTest.test_list': 'failed',
      'tests.test_unit.CartTest.test_noisy': 'passed',
      'tests.test_unit.CartTest.test_passes': 'passed',
      'tests.test_unit.CartTest.test_skipped': 'skipped',
      'tests.test_unit.CartTest.test_text': 'failed',
      'tests.test_unit.CartTest.test_total': 'failed',
      'tests.test_unit.StoreTest': 'error',
      test_import: 'error',
    });
  });

  it("reads every one of Surefire's files", () => {
    const found = statuses(recorded('java', 'surefire'));
    assert.equal(Object.keys(found).length, 12);
    assert.equal(found['shop.CartTest#cases(int)[1]'], 'passed');
    assert.equal(found['shop.CartTest#skipped'], 'skipped');
    assert.equal(found['shop.CartTest$WhenEmpty#total'], 'failed');
    assert.equal(found['shop.StoreTest'], 'error');
  });

  it('names cargo tests by their binary', () => {
    assert.deepEqual(statuses(recorded('rust', 'cargo.txt')), {
      'shop::cart::tests::empty': 'failed',
      'checkout::loading::broken': 'failed',
      'checkout::passes': 'passed',
      'checkout::skipped': 'skipped',
      'checkout::returns_error': 'failed',
      'checkout::stays_calm': 'failed',
      'checkout::total': 'failed',
      'refund::total': 'failed',
    });
  });

  it('finds nothing in a log without tests', () => {
    assert.deepEqual(readOutcomes([{ name: 'log', text: 'ERROR no network\ntest it ... ok\n' }]), []);
  });
});
