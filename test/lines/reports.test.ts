import assert from 'node:assert/strict';
import { readReports } from '../../src/lines/reports/read';

/** The lines of each wanted file as text, in which a line that did not run has a minus sign. */
function read(reports, wanted, others = []) {
  const files = new Map(Object.entries(reports).map(([path, text]) => [`/repo/${path}`, Buffer.from(text)]));
  const result = readReports(files, { root: '/repo', paths: others, wanted });
  const lines = result.files.map(({ path, executable, executed }) => [
    path,
    executable.map((line) => (executed.includes(line) ? line : -line)).join(' '),
  ]);
  return { ...result, lines: Object.fromEntries(lines) };
}

const lcov = (path, ...counts) =>
  `TN:\nSF:${path}\nFN:1,f\n${counts.map((count, index) => `DA:${index + 1},${count}\n`).join('')}end_of_record\n`;

const cobertura = (source, file) => `<?xml version="1.0" ?>
<!DOCTYPE coverage SYSTEM "http://cobertura.sourceforge.net/xml/coverage-04.dtd">
<coverage line-rate="0.5"><sources><source>${source}</source></sources><packages><package name="p"><classes>
  <class name="A" filename="${file}">
    <methods><method name="m"><lines><line number="9" hits="1"/></lines></method></methods>
    <lines><line number="2" hits="3"/><line number="3" hits="0" branch="true"><conditions/></line></lines>
  </class>
  <class name="A$Inner" filename="${file}"><methods/><lines><line number="5" hits="1"/></lines></class>
  <class name="Empty" filename="${file}"/>
</classes></package></packages></coverage>`;

const JACOCO_PACKAGE = `<package name="shop"><class name="shop/Cart" sourcefilename="Cart.java"><method name="m" line="3"/></class><sourcefile name="Cart.java"><line nr="3" mi="2" ci="1"/><line nr="4" mi="2" ci="0"/><counter type="LINE"/></sourcefile></package>`;
const jacoco = (body) =>
  `<?xml version="1.0"?><!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="r">${body}</report>`;

describe('coverage reports', () => {
  it('merges the records and reports of one file, by absolute or relative path', () => {
    const reports = {
      'a.info': lcov('/repo/src/a.js', 1, 0, 0) + lcov('src/a.js', 0, '2,checksum', 0),
      'coverage/lcov.info': `\ufeff${lcov('./src/a.js', 0, 0, 0, '1e+21')}`.replaceAll('\n', '\r\n'),
    };
    assert.deepEqual(read(reports, ['src/a.js']).lines, { 'src/a.js': '1 2 -3 4' });
  });

  it('takes no namesake for a wanted file: in another package, among the dependencies or outside', () => {
    const text = ['src/a.js', 'node_modules/x/src/a.js', '/usr/lib/src/a.js']
      .map((path) => lcov(path, 1))
      .join('');
    const reports = { 'two/coverage/lcov.info': text };
    assert.deepEqual(read(reports, ['src/a.js', 'one/src/a.js'], ['two/src/a.js']).lines, {});
    assert.deepEqual(read(reports, ['one/src/a.js', 'two/src/a.js']).lines, { 'two/src/a.js': '1' });
  });

  it("reads Cobertura's classes from its source folders, and Go's paths without their module", () => {
    const { lines, formats } = read(
      {
        'coverage.xml': cobertura('/repo/lib', 'a&amp;b.c'),
        'go.xml': cobertura('', 'example.com/m/p/x.go'),
      },
      ['lib/a&b.c', 'a&b.c', 'p/x.go'],
    );
    assert.deepEqual([lines, formats], [{ 'lib/a&b.c': '2 -3 5', 'p/x.go': '2 -3 5' }, ['Cobertura']]);
  });

  it("places JaCoCo's files in the module of their report, and reads an aggregate report", () => {
    const [one, two] = ['one', 'two'].map((module) => `${module}/src/main/java/shop/Cart.java`);
    const own = { 'two/target/site/jacoco/jacoco.xml': jacoco(JACOCO_PACKAGE) };
    assert.deepEqual(read(own, [one, two]).lines, { [two]: '3 -4' });
    const aggregate = { 'all/jacoco.xml': jacoco(`<group name="one">${JACOCO_PACKAGE}</group>`) };
    assert.deepEqual(read(aggregate, [one]).lines, { [one]: '3 -4' });
  });

  it('passes over other files, and names a report that is cut short', () => {
    const { formats, warnings } = read(
      {
        'clover.xml': '<coverage clover="3.2.0"><project/></coverage>',
        'notes.info': 'Nothing here',
        'lcov.info': lcov('a.js', 1).slice(0, -15),
        'jacoco.xml': jacoco(JACOCO_PACKAGE).slice(0, -30),
      },
      ['a.js'],
    );
    assert.deepEqual(formats, []);
    assert.deepEqual(
      warnings.map(({ message }) => message),
      [
        'lcov.info was left out: the record of a.js has no end.',
        'jacoco.xml was left out: <report> has no end.',
      ],
    );
  });
});
