import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { quietJob } from '../../src/model/job';
import type { Environment } from '../../src/model/task';
import { readFiles, textFile, writeFiles } from '../../src/sandbox/files';
import type { Engine, Sandbox } from '../../src/sandbox/sandbox';
import { sh } from '../support/sandbox';
import { eventually } from '../support/eventually';

/** What every sandbox must do. Commands run as a user other than root, which is the harder case. */
export function sandboxContract(connect: () => Promise<Engine>, environment: Environment) {
  let sandbox: Sandbox;
  before(async function () {
    this.timeout(600_000);
    const wanted = { ...environment, user: 'nobody', workdir: '/tmp', env: { TASK: 'one two' } };
    sandbox = await (await connect()).start(wanted, {}, quietJob());
  });
  after(() => sandbox?.remove());
  describe('exec', () => execContract(() => sandbox));
  describe('one exec after another', () => reuseContract(() => sandbox));
  describe('files', () => fileContract(() => sandbox));
  describe('terminal', () => terminalContract(() => sandbox));
  describe('spawn', () => spawnContract(() => sandbox));
}

/** The arguments of the living `sleep` processes that begin with these digits. */
async function sleepers(sandbox: Sandbox, prefix: string) {
  const commands = await sh(sandbox, `cat /proc/[0-9]*/cmdline 2>/dev/null; :`);
  return [...commands.matchAll(new RegExp(`sleep\0(${prefix}\\d*)\0`, 'g'))].map((match) => match[1]).sort();
}

function execContract(sandbox: () => Sandbox) {
  it('keeps the streams apart, reports them live, and returns a nonzero status', async () => {
    const live = { stdout: '', stderr: '' };
    const result = await sandbox().exec(['sh', '-c', 'printf out; printf "err\\036" >&2; exit 3'], {
      onOutput: (chunk, stream) => (live[stream] += chunk),
    });
    const [stdout, stderr] = [Buffer.from('out'), Buffer.from('err\x1e')];
    assert.deepEqual(result, { exitCode: 3, timedOut: false, stdout, stderr });
    assert.deepEqual(live, { stdout: 'out', stderr: 'err\x1e' });
  });

  it('passes arguments untouched by any shell', async () => {
    const args = ['', 'a b', '$(id)', '*', '\'"\\', '-n', 'é\n'];
    const { stdout } = await sandbox().exec(['printf', '[%s]', ...args]);
    assert.equal(stdout.toString(), args.map((arg) => `[${arg}]`).join(''));
  });

  it("uses the sandbox's user, folder and variables unless given others", async () => {
    const text = 'echo "$(id -u) $PWD $TASK $EXTRA"';
    assert.equal(await sh(sandbox(), text), '65534 /tmp one two \n');
    assert.equal(
      await sh(sandbox(), text, { user: 'root', cwd: '/etc', env: { EXTRA: 'x=y' } }),
      '0 /etc one two x=y\n',
    );
  });

  it('carries megabytes of binary input and output, and ends the input', async () => {
    const stdin = randomBytes(3_000_000);
    assert.ok((await sandbox().exec(['cat'], { stdin })).stdout.equals(stdin));
    assert.equal(await sh(sandbox(), 'cat'), '');
  });

  it('lets a command leave its input unread', async () => {
    assert.equal(
      await sh(sandbox(), 'read -r a; echo "$a"', { stdin: Buffer.alloc(1_000_000, 'x\n') }),
      'x\n',
    );
  });

  it('gives 127 for a missing program, and rejects for a missing user or folder', async () => {
    assert.equal((await sandbox().exec(['no-such-program'])).exitCode, 127);
    await assert.rejects(sandbox().exec(['true'], { user: 'no-such-user' }), { code: 'exec-failed' });
    await assert.rejects(sandbox().exec(['true'], { cwd: '/no/such' }), { code: 'exec-failed' });
  });

  it('reports the status of a command that is killed, or kills its own group', async () => {
    for (const [text, status] of [
      ['kill -9 $$', 137],
      ['kill 0', 143],
      ['kill -9 0', 137],
    ] as const) {
      const { exitCode, timedOut, stderr } = await sandbox().exec(['sh', '-c', text]);
      assert.deepEqual([exitCode, timedOut, stderr.toString()], [status, false, ''], text);
    }
  });

  it('kills the whole tree on abort, however it hides, and nothing else', async () => {
    await sh(sandbox(), 'sleep 7100 >/dev/null 2>&1 &');
    const controller = new AbortController();
    const text = `trap '' TERM; sleep 7101 & (setsid sleep 7102 &); (env -i sleep 7103 &); env -i setsid sleep 7104 & wait`;
    const running = sandbox().exec(['sh', '-c', text], { signal: controller.signal });
    await eventually(async () => (await sleepers(sandbox(), '71')).length === 5);
    controller.abort(new Error('enough'));
    await assert.rejects(running, /enough/);
    assert.deepEqual(await sleepers(sandbox(), '71'), ['7100']);
  });

  it('reports a timeout as one, even before the command has begun', async () => {
    const { timedOut, exitCode } = await sandbox().exec(['sh', '-c', 'sleep 7201; :'], { timeoutMs: 1 });
    assert.deepEqual([timedOut, exitCode], [true, 137]);
    assert.deepEqual(await sleepers(sandbox(), '72'), []);
  });

  it('returns while a daemon holds its output, and leaves the daemon running', async () => {
    assert.equal(await sh(sandbox(), 'sleep 7301 & echo done'), 'done\n');
    assert.deepEqual(await sleepers(sandbox(), '73'), ['7301']);
  });

  it('carries any character in an argument but a zero byte', async () => {
    const text = String.fromCodePoint(...Array.from({ length: 2000 }, (_, index) => index + 1));
    assert.equal((await sandbox().exec(['printf', '%s', text])).stdout.toString(), text);
    await assert.rejects(sandbox().exec(['echo', 'a\0b']), { code: 'exec-failed' });
  });
}

/** Commands share a shell where none of them can tell. */
function reuseContract(sandbox: () => Sandbox) {
  const shellOf = (text = ':', options = {}) => sh(sandbox(), `${text}; echo $PPID`, options);

  it('gives the next command the same shell, with the folder and variables of a new one', async () => {
    const env = { FRESH: 'yes' };
    const survey = 'pwd; umask; env | sort; ls /proc/self/fd';
    const first = await shellOf(survey, { env });
    await shellOf('umask 077; export LEFT=1; cat', { env, cwd: '/etc', stdin: Buffer.from('input') });
    assert.equal(await shellOf(survey, { env }), first);
    assert.notEqual(await shellOf(), await shellOf(':', { env }));
  });

  it('enters a folder that was made anew, and rejects one that has gone', async () => {
    await sh(sandbox(), 'mkdir /tmp/again');
    const options = { cwd: '/tmp/again' };
    await sh(sandbox(), 'rmdir /tmp/again && mkdir /tmp/again && touch /tmp/again/new', options);
    assert.equal(await sh(sandbox(), 'ls && rm -r /tmp/again', options), 'new\n');
    await assert.rejects(sandbox().exec(['true'], options), { code: 'exec-failed' });
  });

  it("keeps a daemon's output out of later commands", async () => {
    const daemon = 'until [ -e /tmp/speak ]; do sleep 0.05; done; trap "" PIPE; echo late; touch /tmp/spoke';
    await sh(sandbox(), `(env -i setsid sh -c '${daemon}' &)`);
    assert.equal(await sh(sandbox(), 'touch /tmp/speak; until [ -e /tmp/spoke ]; do sleep 0.05; done'), '');
  });

  for (const signal of ['KILL', 'STOP']) {
    it(`runs a command once when the waiting shell was sent ${signal}`, async () => {
      const waiting = (await shellOf()).trim();
      await sh(sandbox(), `kill -${signal} ${waiting}`, { user: 'root' });
      await sh(sandbox(), `echo ran >>/tmp/${signal}`);
      await sh(sandbox(), `kill -CONT ${waiting}; while [ -e /proc/${waiting} ]; do sleep 0.05; done`);
      assert.equal(await sh(sandbox(), `cat /tmp/${signal}`), 'ran\n');
    });
  }

  it('keeps commands that run at once apart', async () => {
    const words = Array.from({ length: 6 }, (_, index) => `word ${index}`);
    const echo = (word: string) => sh(sandbox(), 'cat', { stdin: Buffer.from(word) });
    for (let round = 0; round < 2; round++) assert.deepEqual(await Promise.all(words.map(echo)), words);
  });
}

function fileContract(sandbox: () => Sandbox) {
  const root = { user: 'root' };

  it('returns what was written, whatever the names', async () => {
    const names = [
      'a b',
      ' pad ',
      '-C',
      'é日本',
      'back\\slash\\n',
      'line\nbreak',
      'cr\r',
      '*',
      `"'$x`,
      `${'d'.repeat(200)}/${'é'.repeat(120)}`,
    ];
    const files = new Map(names.map((name) => [`/odd/${name}`, textFile(`${name}\r\n`)]));
    files.set('/odd/run', textFile(randomBytes(100_000), 'executable'));
    files.set('/odd/empty', textFile(''));
    files.set('/odd/dangling', textFile(`../${'far/'.repeat(50)}away`, 'link'));
    files.set('/odd/folder-link', textFile('/etc', 'link'));
    await writeFiles(sandbox(), files);
    assert.deepEqual(await readFiles(sandbox(), [...files.keys()]), files);
    assert.deepEqual(await readFiles(sandbox(), ['/odd']), files);
  });

  it('writes as root, and leaves the mode and owner of existing folders', async () => {
    await sh(sandbox(), 'mkdir -m 700 /tmp/mine');
    await writeFiles(sandbox(), [['/tmp/mine/new/file', textFile('x')]]);
    const modes = await sh(sandbox(), 'stat -c "%a %u" /tmp /tmp/mine /tmp/mine/new /tmp/mine/new/file');
    assert.equal(modes, '1777 0\n700 65534\n755 0\n644 0\n');
  });

  it('writes the same whether the files are small or large, over a link and over a folder', async () => {
    for (const [name, bytes] of [
      ['link', 10],
      ['folder', 10],
      ['link', 2_000_000],
    ] as const) {
      const setUp = 'mkdir -p /over/folder/full && echo kept >/over/target && ln -s target /over/link';
      await sh(sandbox(), `rm -rf /over && ${setUp}`, root);
      await writeFiles(sandbox(), [[`/over/${name}`, textFile(Buffer.alloc(bytes))]]);
      const found = await sh(sandbox(), `stat -c "%F %a %u %g %s" /over/${name}; cat /over/target`);
      assert.equal(found, `regular file 644 0 0 ${bytes}\nkept\n`);
    }
  });

  it("reads hard links and root's own files, and leaves out what is missing or no file", async () => {
    const long = `/h/${'x'.repeat(150)}`;
    await sh(sandbox(), `mkdir -m 700 /h; echo one >${long}; ln ${long} /h/b; mkfifo /h/pipe`, root);
    const files = await readFiles(sandbox(), [
      long,
      '/h/gone',
      '/h/b/under',
      '/h/no\nsuch',
      '/h/b',
      '/h/b',
      '/h/pipe',
    ]);
    assert.deepEqual(
      files,
      new Map([
        [long, textFile('one\n')],
        ['/h/b', textFile('one\n')],
      ]),
    );
    assert.equal((await readFiles(sandbox(), ['/gone'])).size, 0);
  });

  it('downloads tens of thousands of paths in one call', async () => {
    const folder = `/many/${'long-name-'.repeat(10)}`;
    await sh(
      sandbox(),
      `mkdir -p ${folder} && cd ${folder} && for n in $(seq 0 10 19999); do echo $n >$n; done`,
      root,
    );
    const files = await readFiles(
      sandbox(),
      Array.from({ length: 20_000 }, (_, n) => `${folder}/${n}`),
    );
    assert.equal(files.size, 2000);
    assert.deepEqual(files.get(`${folder}/19990`), textFile('19990\n'));
  });

  it('leaves out files that vanish during a download', async () => {
    await sh(sandbox(), 'mkdir /tmp/brief && cd /tmp/brief && truncate -s 64M big && touch gone kept');
    const archive = await sandbox().download(['/tmp/brief/big', '/tmp/brief/gone', '/tmp/brief/kept']);
    await eventually(() => archive.readableLength > 0);
    await sh(sandbox(), 'rm /tmp/brief/gone /tmp/brief/big');
    const rest = (await buffer(archive)).subarray(64 * 2 ** 20);
    assert.deepEqual([rest.includes('brief/gone'), rest.includes('brief/kept')], [false, true]);
  });

  it('uploads a download with its modes and owners', async () => {
    await sh(sandbox(), 'mkdir /from /to; echo x >/from/f; chown 12:34 /from/f; chmod 640 /from/f', root);
    await sandbox().upload('/to', await sandbox().download(['/from']));
    assert.equal(await sh(sandbox(), 'stat -c "%a %u %g" /to/from/f'), '640 12 34\n');
  });

  it('rejects an upload whose archive fails, or is no archive', async () => {
    const broken = new Readable({ read: () => broken.destroy(new Error('source broke')) });
    await assert.rejects(sandbox().upload('/tmp', broken), /source broke/);
    await assert.rejects(sandbox().upload('/tmp', Readable.from([Buffer.alloc(2048, 'x')])), {
      code: 'engine-failed',
    });
  });

  it('stops a download on abort', async () => {
    await sh(sandbox(), 'truncate -s 2G /tmp/huge');
    const controller = new AbortController();
    const archive = await sandbox().download(['/tmp/huge'], controller.signal);
    archive.once('data', () => controller.abort(new Error('enough')));
    await assert.rejects(buffer(archive), /enough/);
    assert.doesNotMatch(
      await sh(sandbox(), 'rm /tmp/huge; cat /proc/[0-9]*/cmdline 2>/dev/null; :'),
      /tar\0-cf/,
    );
  });
}

function terminalContract(sandbox: () => Sandbox) {
  async function open(argv, options = {}) {
    let screen = '';
    const size = { columns: 101, rows: 31 };
    const terminal = await sandbox().terminal(argv, {
      size,
      onOutput: (chunk) => (screen += chunk),
      ...options,
    });
    return { terminal, shows: (text) => eventually(() => screen.includes(text)) };
  }

  it('has its size from the start, resizes, interrupts, and reports the exit code', async () => {
    const { terminal, shows } = await open(['sh', '-c', 'stty size; exec sh -i']);
    await shows('31 101\r\n');
    await terminal.resize({ columns: 60, rows: 20 });
    terminal.write(
      'until [ "$(stty size)" = "20 60" ]; do sleep 0.1; done; echo "$TERM $(id -u)"; sleep 7401\n',
    );
    await shows('xterm-256color 65534');
    await eventually(async () => (await sleepers(sandbox(), '74')).length === 1);
    terminal.write('\x03');
    await eventually(async () => (await sleepers(sandbox(), '74')).length === 0);
    terminal.write('exit 7\n');
    assert.equal(await terminal.exitCode, 7);
    await terminal.close();
  });

  it('hangs up on close, which ends the jobs too', async () => {
    const { terminal } = await open(['sh', '-i']);
    terminal.write('sleep 7501 & sleep 7502\n');
    await eventually(async () => (await sleepers(sandbox(), '75')).length === 2);
    await terminal.close();
    assert.ok((await terminal.exitCode) > 128);
    assert.deepEqual(await sleepers(sandbox(), '75'), []);
  });

  it('kills a process that ignores the hang-up', async () => {
    const { terminal, shows } = await open(['sh', '-c', 'trap "" HUP; echo ready; sleep 7601']);
    await shows('ready');
    await terminal.close();
    assert.equal(await terminal.exitCode, 137);
  });

  it('rejects when it cannot start', async () => {
    await assert.rejects(open(['sh'], { cwd: '/no/such' }), { code: 'exec-failed' });
  });
}

function spawnContract(sandbox: () => Sandbox) {
  it('answers while it runs, with the streams apart and no terminal', async () => {
    let stderr = '';
    const text = 'read -r a; echo "$a $(id -u) $TASK"; [ -t 1 ] || echo piped >&2; read -r a; exit "$a"';
    const child = await sandbox().spawn(['sh', '-c', text], { onStderr: (chunk) => (stderr += chunk) });
    child.stdin.write('hello\n');
    assert.equal(String((await once(child.stdout, 'data'))[0]), 'hello 65534 one two\n');
    child.stdin.write('3\n');
    assert.deepEqual([await child.exitCode, stderr], [3, 'piped\n']);
    await child.close();
  });

  it('carries megabytes both ways, and leaves no child behind when it exits', async () => {
    const input = randomBytes(3_000_000);
    const child = await sandbox().spawn(['sh', '-c', `sleep 7701 & head -c ${input.length}`]);
    child.stdin.write(input);
    assert.ok((await buffer(child.stdout)).equals(input));
    assert.equal(await child.exitCode, 0);
    assert.deepEqual(await sleepers(sandbox(), '77'), []);
  });

  it('holds back output that is not read, and on close kills the whole tree even so', async () => {
    const text = `trap '' TERM; (setsid sleep 7801 &); sleep 7802 & exec cat /dev/zero`;
    const child = await sandbox().spawn(['sh', '-c', text]);
    await eventually(async () => (await sleepers(sandbox(), '78')).length === 2);
    await eventually(() => child.stdout.readableLength > 0);
    assert.ok(child.stdout.readableLength + child.stdout.writableLength < 1_000_000);
    await child.close();
    assert.deepEqual([await child.exitCode, await sleepers(sandbox(), '78')], [137, []]);
  });

  it('gives 127 for a missing program, and rejects when it cannot start', async () => {
    assert.equal(await (await sandbox().spawn(['no-such-program'])).exitCode, 127);
    await assert.rejects(sandbox().spawn(['cat'], { cwd: '/no/such' }), { code: 'exec-failed' });
  });
}
