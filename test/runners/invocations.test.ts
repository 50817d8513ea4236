import assert from 'node:assert/strict';
import fc from 'fast-check';
import { commandLine, commandsOf } from '../../src/runners/command';
import { runnerFor } from '../../src/runners/registry';

function taskOf({ script = '', ids = [], paths = [], hiddenPaths = [] }) {
  return { ids, commands: commandsOf(script), hiddenPaths, paths: [...paths, ...hiddenPaths] };
}

/** The commands for these tests and files, without the flags that every run has. */
function asked(given, tests, files = []) {
  const task = taskOf(given);
  const { commands } = runnerFor(task).invocation(task, { tests, files });
  const constant =
    /^-D(?:failIfNo|surefire\.(?:fail|report|use)|maven\.test\.failure|[\w.]+\.skip$|\w+\.failIfNo)/;
  return commands
    .filter(({ argv }) => !argv[2]?.startsWith('printf'))
    .map((command) => commandLine({ ...command, argv: command.argv.filter((word) => !constant.test(word)) }));
}

function arrivals(given, output) {
  const task = taskOf(given);
  const read = runnerFor(task).reader(task);
  return output.flatMap((line) => read(line)).map(({ id, status }) => `${id} ${status}`);
}

describe('choosing a runner that is not for Python', () => {
  it("goes by the task's command, whatever else the repository holds", () => {
    const paths = ['pom.xml', 'build.gradle', 'Cargo.toml', 'jest.config.js'];
    const hiddenPaths = ['ATest.java', 'a_test.go', 'a.test.js'];
    const names = {
      'mvnd test -B': 'Maven',
      './gradlew :a:test': 'Gradle',
      'cargo +nightly test': 'cargo test',
      'go test ./...': 'go test',
      'yarn test': 'Jest',
      'timeout 10s npx mocha': 'Mocha',
      'mvn install -DskipTests; ant test': undefined,
      'npm install jest; cargo nextest run': undefined,
    };
    for (const [script, name] of Object.entries(names))
      assert.equal(runnerFor(taskOf({ script, paths, hiddenPaths }))?.name, name, script);
  });

  it('does not guess at a script beside another framework', () => {
    const paths = ['a/__snapshots__/a.snap', 'vitest.config.ts'];
    assert.equal(runnerFor(taskOf({ script: 'pnpm run test', paths })), undefined);
  });
});

describe('Maven', () => {
  const paths = [
    'pom.xml',
    'a/pom.xml',
    'b/c/pom.xml',
    'a/src/test/java/p/ATest.java',
    'b/c/src/test/java/p/BTest.java',
  ];

  it("makes one command of the task's, for the modules of the chosen tests", () => {
    const script = 'mvnd clean test -T 1C -pl a -Dtest=p.ATest#x && mvnd test -T 1C -pl b/c -Dtest=p.BTest#y';
    assert.deepEqual(asked({ script, paths }, [{ id: 'p.BTest#y(int)[2]' }]), [
      "mvnd -T 1C -pl b/c -B test '-Dtest=p.BTest#y+y[*]'",
    ]);
  });

  it('builds what a module needs if the task does, or names no command', () => {
    const script = 'mvn install -DskipTests -pl a -am; mvn test -pl a';
    assert.match(asked({ script, paths }, [{ id: 'p.ATest#x' }])[0], /^mvn -pl a -am /);
    assert.deepEqual(asked({ paths, ids: ['p.ATest#x'] }, [], [paths[3]]), [
      "mvn -o -pl a -am -B test '-Dtest=p.ATest,p.ATest$*'",
    ]);
  });

  it('leaves integration tests to Failsafe', () => {
    assert.match(
      asked({ script: 'mvn verify -Dit.test=Z', paths }, [{ id: 'ATest' }])[0],
      / verify '-Dit.test=ATest,/,
    );
  });

  it('reads the results of Surefire 2 and 3, and not their counts', () => {
    const output = [
      '[ERROR] Tests run: 5, Failures: 2, Errors: 0, Skipped: 1, Time elapsed: 2.438 s <<< FAILURE! -- in p.A',
      '[INFO] p.A.one -- Time elapsed: 0.002 s',
      '[ERROR] p.A$B.two(int)[1] -- Time elapsed: 0.358 s <<< FAILURE!',
      '[ERROR] three(p.A)  Time elapsed: 0.01 s  <<< ERROR!',
      '[ERROR] p.A -- Time elapsed: 0.1 s <<< ERROR!',
      '[ERROR] four  Time elapsed: 0.01 s',
    ];
    assert.deepEqual(arrivals({ script: 'mvn test' }, output), [
      'p.A#one passed',
      'p.A$B#two(int)[1] failed',
      'p.A#three error',
    ]);
  });
});

describe('Gradle', () => {
  const paths = ['settings.gradle', 'a/b/src/test/java/p/ATest.java', 'c/src/test/java/p/CTest.java'];
  const tails = (lines) => lines.map((line) => line.replace(/--console=plain.*\.gradle /, ''));

  it('runs each project by its folder', () => {
    const tests = [{ id: 'p.ATest > x' }, { id: 'CTest > y' }];
    assert.deepEqual(tails(asked({ script: './gradlew clean test -x rat --tests Z', paths }, tests)), [
      "./gradlew -x rat -p a/b test --tests p.ATest.x --tests 'p.ATest.x[*'",
      "./gradlew -x rat -p c test --tests CTest.y --tests 'CTest.y[*'",
    ]);
  });

  it('filters each of the tasks that the command names', () => {
    assert.deepEqual(tails(asked({ script: 'gradle :a:test :a:slowTest', paths }, [{ id: 'ATest' }])), [
      "gradle :a:test --tests ATest --tests 'ATest$*' :a:slowTest --tests ATest --tests 'ATest$*'",
    ]);
  });
});

describe('cargo test', () => {
  const paths = [
    'Cargo.toml',
    'c/Cargo.toml',
    'c/src/a/mod.rs',
    'c/tests/cli.rs',
    'tests/tests.rs',
    'tests/old.rs',
  ];

  it("keeps the task's features and harness flags, and replaces its filter", () => {
    const script = 'X=1 cargo test -p c --features full sla -- --test-threads 1 --nocapture';
    assert.deepEqual(asked({ script, paths, ids: ['slash'] }, [{ id: 'slash' }]), [
      'X=1 cargo test -p c --features full --no-fail-fast -- --test-threads 1 --exact slash',
    ]);
  });

  it('tells a binary from a module', () => {
    assert.deepEqual(
      asked({ script: 'cargo test --lib', paths }, [], paths.slice(2, 4).concat('tests/old.rs')),
      [
        'cargo test --manifest-path c/Cargo.toml --tests --no-fail-fast -- a::',
        'cargo test --manifest-path c/Cargo.toml --test cli --no-fail-fast --',
        'cargo test --manifest-path Cargo.toml --tests --no-fail-fast -- old::',
      ],
    );
  });

  it('chooses a doc test by its item', () => {
    assert.deepEqual(asked({ script: 'cargo test --lib', paths }, [{ id: 'src/a.rs - a::f (line 3)' }]), [
      'cargo test --doc --no-fail-fast -- a::f',
    ]);
  });
});

describe('go test', () => {
  const task = { script: 'go test -tags slow ./x/... -run Old', paths: ['go.mod', 'tools/go.mod'] };

  it("runs a package from its own module, and a test that was not found in the task's packages", () => {
    const tests = [
      { id: 'TestA/x', path: 'tools/a/a_test.go' },
      { id: 'TestB', path: 'b_test.go' },
      { id: 'TestC/(1+1)' },
    ];
    assert.deepEqual(asked(task, tests), [
      "(cd tools && go test ./a -v -count=1 -run '^(TestA|TestB)$' -tags slow)",
      "go test . -v -count=1 -run '^(TestA|TestB)$' -tags slow",
      String.raw`go test ./x/... -v -count=1 -run '^TestC$/^\(1\+1\)$' -tags slow`,
    ]);
  });

  it('drops a filter that no command could hold', () => {
    const tests = Array.from({ length: 5000 }, (_, index) => ({ id: `TestNumber${index}` }));
    assert.deepEqual(asked(task, tests), ['go test ./x/... -v -count=1 -tags slow']);
  });
});

describe('the filters of Jest and Mocha', () => {
  const titles = fc.array(fc.stringMatching(/^[a-z][ -~]{0,12}[a-z)]$/), { minLength: 1, maxLength: 3 });
  const filterOf = (script, id) => {
    const task = taskOf({ script });
    const [{ argv }] = runnerFor(task).invocation(task, { tests: [{ id }], files: [] }).commands;
    return argv[argv.findIndex((word) => word === '-t' || word === '--grep') + 1];
  };
  const holds = (check) => fc.assert(fc.property(titles, check), { seed: 4, numRuns: 300 });

  it('match a Jest test however it is listed, and not a longer title', () =>
    holds((names) =>
      [names.at(-1), names.join(' > '), names.join(' - '), ['a.test.js', ...names].join('::')].every((id) => {
        const filter = new RegExp(filterOf('jest', id), 'i');
        return filter.test(names.join(' ')) && !filter.test(`${names.join(' ')} 2`);
      }),
    ));

  it('match a Mocha test whose id has lost its # signs, and not a longer title', () =>
    holds((names) => {
      const title = names.join(' #');
      const filter = new RegExp(filterOf('mocha', title.replaceAll('#', '')).slice(1, -1));
      return filter.test(title) && !filter.test(`${title} 2`);
    }));

  it('keep the files that set Mocha up', () => {
    assert.deepEqual(
      asked({ script: 'mocha -r esm test/setup.js test/unit -R dot --bail' }, [], ['test/a.js']),
      ['mocha test/setup.js test/a.js -r esm --reporter tap --exit'],
    );
  });
});
