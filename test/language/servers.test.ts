import assert from 'node:assert/strict';
import { serverFor } from '../../src/language/servers';
import { TY } from '../../src/tools/pins';

const withPython = (major, minor) => ({
  machine: 'x86_64',
  python: { executable: '/env/bin/python', major, minor },
});

describe('the server for a language', () => {
  it('is shared by C and C++, unless the setting takes one of them', () => {
    assert.deepEqual(serverFor('c', {}).languages, ['c', 'cpp']);
    assert.deepEqual(serverFor('c', { cpp: false }).languages, ['c']);
    assert.deepEqual([serverFor('cpp', { cpp: false }), serverFor('ruby', {})], [undefined, undefined]);
  });

  it("is the user's command alone, with nothing of the one that it replaces", () => {
    const { name, tool, command, settings } = serverFor('python', {
      python: { command: ['/bin/pylsp', '-v'] },
    });
    assert.deepEqual(
      [name, tool, command, settings(withPython(3, 9))],
      ['pylsp', undefined, ['/bin/pylsp', '-v'], {}],
    );
  });

  it("has the user's settings over ours", () => {
    const python = { settings: { ty: { configuration: { rules: { all: 'error' } } } } };
    const { rules, environment } = serverFor('python', { python }).settings(withPython(3, 9)).ty
      .configuration;
    assert.deepEqual(
      [rules.all, environment],
      ['error', { python: '/env/bin/python', 'python-version': '3.9' }],
    );
  });

  it('is told of the nearest Python that it knows, and finds no fault in Python 2', () => {
    const ty = (...version) => serverFor('python', {}).settings(withPython(...version)).ty;
    assert.equal(ty(3, 6).configuration.environment['python-version'], '3.7');
    assert.deepEqual([ty(2, 7).diagnosticMode, ty(3, 6).diagnosticMode], ['off', undefined]);
  });

  it('is refused for a malformed entry', () => {
    for (const ruby of [true, null, 'solargraph', {}, { command: [] }, { command: 'x' }, { comand: ['x'] }])
      assert.throws(() => serverFor('ruby', { ruby }), { code: 'bad-setting' });
  });

  it("comes as the build that fits the image's processor and C library", () => {
    const file = (machine, glibcMinor) => TY.wheelFor({ machine, glibcMinor })?.file;
    assert.match(file('aarch64', 36), /manylinux_2_17_aarch64/);
    for (const glibcMinor of [undefined, 12])
      assert.match(file('x86_64', glibcMinor), /musllinux_1_2_x86_64/);
    assert.equal(file('s390x', 36), undefined);
  });
});
