import fc from 'fast-check';
import { marked } from './rows';

const oneOf = (...values) => fc.constantFrom(...values);
const joined = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((texts) => texts.join(''));
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 6 }, { arbitrary: rare, weight: 1 });

/** Each is white space or a line ending to one of Python and JavaScript, or to both. */
const oddSpace = oneOf(...'\t\v\f\r\x1c\x1f\x85\xa0\u1680\u180e\u200b\u2028\u2029\u3000\ufeff\n', '  ', '');
const gap = mostly(fc.constant(' '), oddSpace);
const dots = joined(gap, '...', gap);

const name = oneOf(
  ...['t.py::a', 't.py::b', 'test_a', 'test_b', 'test_c (m.Case)', 'Adds two numbers.', 'ok', 'é🙂', ''],
  ...['[x y]', '[x z]', '[x]', '[xy]', '[x - y]', '[[x]', '[x]z', '[]', ']['].map((text) => `t.py::a${text}`),
  ...['/usr/x', '//x/y', '/x/*/y', '/', 'MouseButton.LEFT', 'MouseButton.RIGHT'].map((text) => `p[${text}]`),
  ...['[1]', '[٣]', '[100%]', '-', '__proto__', 'a.py:test_a'],
);
const status = mostly(
  oneOf('PASSED', 'PASSED', 'FAILED', 'ERROR', 'SKIPPED', 'XFAIL'),
  oneOf('XPASS', 'FAILED:', 'ERRORS', 'SUBFAILED', '\x1b[32mPASSED\x1b[0m', '\x1b[1;31mFAILED', '[٣mXFAIL'),
);

const LINES = {
  pytest: fc.oneof(
    joined(status, gap, name, oneOf('', '', ' - assert 1', ' - a - b', ' PASSED ', ' t.py:7: why')),
    joined(name, gap, status, oneOf('', ' [ 50%]')),
    status,
  ),
  django: fc.oneof(
    joined(
      name,
      dots,
      oneOf('ok', 'ok', 'OK', ' OK', 'FAIL', 'ERROR', "skipped 'x'", 'expected failure', ''),
    ),
    joined(name, dots, oneOf('FAIL', 'ok', 'skipped'), dots, oneOf('FAIL', 'ERROR', 'ok')),
    joined(oneOf('FAIL:', 'ERROR:'), gap, name),
    joined(
      name,
      fc
        .array(
          joined(
            dots,
            oneOf(
              'Testing against Django installed in ',
              'Testing against Django installed in /x (0 silenced).',
              'Internal Server Error: /',
              'Internal Server Error: /x/',
              'System check identified no issues (0 silenced)',
            ),
          ),
          { minLength: 1, maxLength: 2 },
        )
        .map((texts) => texts.join('')),
      oneOf('\nok', '\nok', '\nokay', '', '\nx ... y\nno issues (0 silenced).\nok'),
    ),
    oneOf(
      'ok',
      'okay',
      '--version is equivalent to version ... FAIL',
      'Applying sites.0002_alter_domain_unique...test_no_migrations (m.Case) ... ok',
      'Applying sites.0002_alter_domain_unique...test_no_migrations ... skipped ... ok',
      'Applying sites.0002_alter_domain_unique...test_no_migrations (m.Case) ... FAIL',
    ),
  ),
  sympy: fc.oneof(
    joined(name, gap, oneOf('ok', 'ok', 'F', 'E', 'f', 'ok  [OK]')),
    joined(oneOf('___', '', 'x y'), gap, oneOf('a.py:', '.py:', 'a.py:b .py:'), name, gap, oneOf('___', '')),
  ),
};

const harnessLine = fc.oneof(
  joined('>>>>> Test Exit Code:', gap, oneOf('0', '1', '-9', '00', '-0', '٣', 'x')),
  joined('>>>>> ', oneOf('Start Test Output', 'End Test Output', 'Patch Apply Failed', 'Reset Failed')),
  oneOf('>>>>> Tests Errored', '>>>>> Tests Timed Out', '>>>>> Applied Patch'),
);

const count = oneOf('0', '3', '10', '1٣', '٣', '03');
const runnerSummary = fc.oneof(
  joined(count, gap, oneOf('passing', 'specs, 0 failures', 'spec, 1 failure')),
  joined(oneOf('Executed', 'TOTAL:', 'Tests:', '# tests'), gap, count, oneOf('', ' of 3', ' SUCCESS')),
  joined('Test Suites:', gap, oneOf('', '1 failed, ', '2 é, 1 passed, ', '1 ?, '), count, ' total'),
  joined("'case': ok", gap),
);

/** A log that mixes near misses of every rule with good lines, mostly those of this parser's runner. */
export function hostileLog(parser) {
  const own = LINES[parser.replace('parse_log_', '')] ?? LINES.pytest;
  const noise = fc.oneof(...Object.values(LINES), harnessLine, runnerSummary, fc.string({ unit: 'binary' }));
  const padding = mostly(fc.constant(''), gap);
  const line = joined(
    padding,
    mostly(own, noise),
    padding,
    mostly(fc.constant('\n'), oneOf('\r\n', '\r', '')),
  );
  const text = (maxLength) => fc.array(line, { maxLength }).map((lines) => lines.join(''));
  return mostly(
    joined(text(2), text(14).map(marked), mostly(fc.constant(''), harnessLine), text(2)),
    fc.oneof(text(14), joined(marked(), padding, runnerSummary)),
  );
}

export const expectedIds = fc.array(fc.oneof(name, oneOf('t.py::a[x', 't.py::a[', 'p[/', 'p[1]', 'p[/x]')), {
  maxLength: 3,
});
