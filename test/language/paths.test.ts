import assert from 'node:assert/strict';
import { win32 } from 'node:path';
import fc from 'fast-check';
import { PathMap } from '../../src/language/path-map';

const linux = new PathMap('/testbed', '/home/me/mirror', {
  platform: 'linux',
  exists: (path) => !path.includes('.venv'),
});
const windows = new PathMap('/testbed', 'C:\\Users\\me\\mirror', { platform: 'win32', exists: () => true });

describe('the path map', () => {
  it('finds a file of the repository in the mirror, and back', () => {
    assert.deepEqual(linux.place('/testbed/src/../é a.py'), {
      side: 'mirror',
      hostPath: '/home/me/mirror/é a.py',
    });
    assert.deepEqual(linux.place('/testbed/'), { side: 'mirror', hostPath: '/home/me/mirror' });
    assert.equal(windows.place('/testbed/src/a.py').hostPath, 'C:\\Users\\me\\mirror\\src\\a.py');
    assert.equal(linux.containerPath('/home/me/mirror/..a/b.py'), '/testbed/..a/b.py');
    assert.equal(windows.containerPath('c:\\Users\\me\\mirror\\src\\a.py'), '/testbed/src/a.py');
  });

  it('leaves in the container what is outside the repository, not mirrored, or configures the host', () => {
    for (const path of [
      '/usr/lib/a.py',
      '/testbed2/a.py',
      '/',
      '/testbed/.venv/a.py',
      '/testbed/.git/config',
      '/home/me/mirror/a.py',
    ])
      assert.deepEqual(linux.place(path), { side: 'container', containerPath: path });
    assert.equal(linux.place('/testbed/../etc/passwd').containerPath, '/etc/passwd');
  });

  it('has no container path for a host file outside the mirror', () => {
    assert.equal(linux.containerPath('/home/me/mirror2/a.py'), undefined);
    assert.equal(windows.containerPath('D:\\a.py'), undefined);
  });

  it('never leaves the mirror, whatever the path', () => {
    const name = fc.constantFrom(
      '..',
      '.',
      '',
      'a',
      'testbed',
      '..\\..',
      'C:',
      '\\\\host\\share',
      '.. ',
      '.GIT',
    );
    fc.assert(
      fc.property(fc.array(name), (names) => {
        const { hostPath = windows.mirror } = windows.place(`/testbed/${names.join('/')}`);
        assert.match(win32.resolve(hostPath), /^C:\\Users\\me\\mirror(\\(a|testbed))*$/);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
