import { readRow } from '../../../src/benchmarks/swebench/task';

export const COMMIT = '0123456789abcdef0123456789abcdef01234567';

export const classicRow = (columns = {}) => ({
  instance_id: 'Acme__shop-12',
  repo: 'acme/shop',
  base_commit: COMMIT,
  problem_statement: 'Prices are rounded twice.',
  patch: 'diff --git a/shop.py b/shop.py\n',
  test_patch: 'diff --git a/t.py b/t.py\n',
  FAIL_TO_PASS: ['t.py::new'],
  PASS_TO_PASS: ['t.py::old'],
  ...columns,
});

export const row = (columns = {}) =>
  classicRow({
    image: 'acme/shop:12',
    eval_script: '#!/bin/bash\npytest -rA t.py\n',
    log_parser: 'parse_log_pytest',
    eval_type: 'pass_and_fail',
    ...columns,
  });

export const task = (columns = {}) => readRow(row(columns));

/** These lines as an evaluation script's log has them. */
export const marked = (...lines) =>
  ["+ : '>>>>> Start Test Output'", ...lines, "+ : '>>>>> End Test Output'", ''].join('\n');
