import assert from 'node:assert/strict';
import { join } from 'node:path';
import { packagedVsix, startEditor } from '../rig/editor';
import { CLI, deleteAttempts } from '../rig/sample';
import { run } from '../rig/tools';
import { workbench } from '../browser/workbench';
import { plainTask } from '../support/attempts';
import { tempFolder, writeTree } from '../support/folders';
import { ensureServersImage, SERVERS_IMAGE } from './image';

const PROJECT = {
  'go.mod': 'module example.invalid/shop\n\ngo 1.25\n',
  'go/shop.go':
    'package shop\n\nimport "strings"\n\nvar loud = strings.ToUpper("a")\nvar wrong int = "text"\n',
  'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  'Cargo.lock': 'version = 4\n\n[[package]]\nname = "shop"\nversion = "0.1.0"\n',
  'src/lib.rs': 'pub fn start() -> std::process::Child {\n    "text"\n}\n',
  'c/shop.c': '#include <stdio.h>\n\nint greet(void) { return puts(unknown); }\n',
  'compile_flags.txt': '--sysroot=/opt/toolchains/x86_64-conda-linux-gnu/sysroot\n',
  'java/Shop.java': 'class Shop {\n  Basket basket;\n  int wrong = "text";\n}\n',
  'java/Basket.java': 'class Basket {\n  java.util.List<String> items;\n}\n',
};

/** The line and word to go from, the file reached, and a line and word there with their hover. */
const JOURNEYS = {
  gopls: [
    'shop.go',
    ['loud', 'ToUpper', 'strings.go'],
    [/^func.ToUpper\(/, 'ToUpper', /func.(strings\.)?ToUpper/],
  ],
  'rust-analyzer': [
    'lib.rs',
    ['start', 'Child', 'process.rs'],
    [/^pub.struct.Child/, 'Child', /child.process/],
  ],
  clangd: ['shop.c', ['greet', 'puts', 'stdio.h'], [/^extern.int.puts/, 'puts', /function.puts/]],
  jdtls: [
    'Shop.java',
    ['basket;', /^\s*Basket\s*$/, 'Basket.java'],
    ['items', 'items', /List<String>.items/],
  ],
};

describe('the servers that an image has', function () {
  this.timeout(1_200_000);
  const home = tempFolder();
  const env = { ...process.env, BENCHSIDE_HOME: home };
  const benchside = (...args) => run(process.execPath, [CLI, ...args], { env });
  let editor, ui, attempt;
  before(async () => {
    await ensureServersImage();
    const dockerfile = `FROM ${SERVERS_IMAGE}
# conda-forge's launcher of jdtls expects an active environment.
ENV CONDA_PREFIX=/opt/toolchains
COPY project /repo
WORKDIR /repo
RUN git init -q && git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm base
`;
    const task = plainTask({ dockerfile, toml: '[environment]\nallow_internet = false\nmemory_mb = 4096' });
    writeTree(join(task, 'environment/project'), PROJECT);
    const opened = JSON.parse(await benchside('open', task, '--no-editor', '--json'));
    attempt = opened.attempt;
    editor = await startEditor({ vsix: await packagedVsix(), env: { BENCHSIDE_HOME: home } });
    ui = workbench(await editor.open({ workspace: opened.workspace }));
    await ui.taskPage.getByText('Make A two.').waitFor();
  });
  afterEach(function () {
    return ui.screenshot(`server-${this.currentTest.title.split(' ')[0]}`);
  });
  after(async () => {
    await editor?.stop();
    await deleteAttempts(home);
  });

  for (const [server, [file, from, there]] of Object.entries(JOURNEYS)) {
    it(`${server} marks an error, goes to a definition, and hovers there`, async () => {
      await ui.command('View: Close All Editors');
      await ui.openFile(file);
      await ui.page.locator('.squiggly-error').first().waitFor({ timeout: 300_000 });
      await ui.goToDefinition(...from);
      await ui.hover(...there);
    });
  }

  it('leave nothing in the repository, not even an ignored file', async () => {
    assert.equal(await benchside('exec', attempt, '--', 'git', 'status', '--short', '--ignored'), '');
  });
});
