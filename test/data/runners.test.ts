import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { commandsOf } from '../../src/runners/command';
import { runnerFor } from '../../src/runners/registry';
import { dataPath } from '../support/folders';

const BY_PARSER = {
  parse_log_maven: 'Maven',
  parse_log_gradle_custom: 'Gradle',
  parse_log_cargo: 'cargo test',
  parse_log_gotest: 'go test',
  parse_log_jest: 'Jest',
  parse_log_immutable_js: 'Jest',
  parse_log_react_pdf: 'Jest',
};

/** The last word of a test's name, which any filter for it must hold. */
const lastWordOf = (id) =>
  id
    .replace(/[([{].*/, '')
    .match(/[A-Za-z]+/g)
    .at(-1);

function commandsFor(task, id) {
  const { commands } = runnerFor(task).invocation(task, { tests: [{ id }], files: [] });
  return commands
    .flatMap(({ argv }) => argv)
    .join(' ')
    .replaceAll('#*', '');
}

describe('runners, on published tasks in other languages than Python', () => {
  for (const [name, served] of [
    ['multilingual', 129],
    ['multimodal-dev', 11],
  ]) {
    it(`serve the tasks of ${name} whose framework they know, and no other`, async () => {
      const file = await asyncBufferFromFile(dataPath('swebench/v5', `${name}.parquet`));
      const columns = ['instance_id', 'eval_script', 'log_parser', 'FAIL_TO_PASS'];
      let count = 0;
      for (const row of await parquetReadObjects({ file, compressors, columns })) {
        const script = /Start Test Output.*\n([^]*)\n.*End Test Output/.exec(row.eval_script)[1];
        const ids = typeof row.FAIL_TO_PASS === 'string' ? JSON.parse(row.FAIL_TO_PASS) : row.FAIL_TO_PASS;
        // The rows do not list their repositories' files.
        const paths = row.log_parser === 'parse_log_jest' ? ['jest.config.js'] : [];
        const task = { ids, commands: commandsOf(script), hiddenPaths: [], paths };
        const expected = BY_PARSER[row.log_parser] ?? (/\bmocha /.test(script) ? 'Mocha' : undefined);
        assert.equal(runnerFor(task)?.name, expected, `${row.instance_id}: ${script}`);
        if (!expected) continue;
        count++;
        for (const id of ids)
          assert.ok(commandsFor(task, id).includes(lastWordOf(id)), `${row.instance_id}: ${id}`);
      }
      assert.equal(count, served);
    });
  }

  it("serve LoLBench's Java and Rust tasks by their ids and build files", () => {
    for (const [name, buildFile, runner] of [
      ['flink_7', 'pom.xml', 'Maven'],
      ['kafka_1', 'build.gradle', 'Gradle'],
      ['ruff_1', 'Cargo.toml', 'cargo test'],
    ]) {
      const ids = readFileSync(dataPath('lolbench/selectors', `${name}.f2p.txt`), 'utf8')
        .trim()
        .split('\n');
      const task = { ids, commands: [], hiddenPaths: [], paths: [buildFile] };
      assert.equal(runnerFor(task)?.name, runner);
      for (const id of ids) assert.ok(commandsFor(task, id).includes(lastWordOf(id)), id);
    }
  });
});
