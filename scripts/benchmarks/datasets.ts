// Made-up datasets in SWE-bench's format. The same arguments give the same bytes.
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { interrupt } from '../terminal';

export interface DatasetShape {
  /** `full` rows take 10 to 25 KB, as published ones do. `small` rows take 1 KB. */
  readonly rows: 'full' | 'small';
  readonly layout: keyof typeof LAYOUTS;
  readonly gzip?: boolean;
}

type Row = ReturnType<typeof rowOf>;

const LAYOUTS = {
  lines: { start: '', between: '\n', end: '\n', text: (row: Row) => JSON.stringify(row) },
  list: { start: '[', between: ',', end: ']', text: (row: Row) => JSON.stringify(row) },
  keyed: {
    start: '{\n',
    between: ',\n',
    end: '\n}\n',
    text: (row: Row) => JSON.stringify({ [row.instance_id]: row }, undefined, 2).slice(2, -2),
  },
};

const CHUNK_LENGTH = 1e6;

/** Writes rows until they take `bytes` before compression, and returns how many that was. */
export async function writeDataset(path: string, shape: DatasetShape, bytes: number): Promise<number> {
  const { start, between, end, text } = LAYOUTS[shape.layout];
  let count = 0;
  function* chunks(): Generator<string> {
    yield start;
    for (let written = 0; written < bytes;) {
      let chunk = '';
      while (chunk.length < CHUNK_LENGTH)
        chunk += (count > 0 ? between : '') + text(rowOf(count++, shape.rows));
      written += Buffer.byteLength(chunk);
      yield chunk;
    }
    yield end;
  }
  const [file, options] = [createWriteStream(path), { signal: interrupt }];
  await (shape.gzip
    ? pipeline(chunks, createGzip({ level: 1 }), file, options)
    : pipeline(chunks, file, options));
  return count;
}

function rowOf(number: number, kind: DatasetShape['rows']) {
  const scale = kind === 'small' ? 1 : 22 + ((number * 7) % 36);
  const project = `project${number % 97}`;
  const hunk = `@@ -${number},1 +${number},1 @@\n-    return "old"\n+    return {"new": [${number}]}\n`;
  const diff = (path: string) => `diff --git a/${path} b/${path}\n${hunk.repeat(scale)}`;
  return {
    instance_id: `acme__${project}-${number}`,
    repo: `acme/${project}`,
    base_commit: number.toString(16).padStart(40, '0'),
    problem_statement:
      `Calling \`total()\` on order ${number} raises "KeyError" — it should return 0.\n`.repeat(scale),
    patch: diff('shop/orders.py'),
    test_patch: diff('tests/test_orders.py'),
    FAIL_TO_PASS: [`tests/test_orders.py::test_total_${number}`],
    PASS_TO_PASS: Array.from(
      { length: 3 * scale - 2 },
      (_, index) => `tests/test_orders.py::test_case[${index}]`,
    ),
    image: `acme/sweb.eval.x86_64.acme_1776_${project}-${number}:latest`,
    eval_script: `#!/bin/bash\ncd /testbed\n${hunk.repeat(scale)}pytest -rA tests/test_orders.py\n`,
    log_parser: 'parse_log_pytest',
    eval_type: 'pass_and_fail',
  };
}
