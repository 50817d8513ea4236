import assert from 'node:assert/strict';
import { expandVariables } from '../../../src/benchmarks/harbor/variables';
import { quietJob } from '../../../src/model/job';

describe("Expanding a Harbor task's variables", () => {
  it('fills whole templates only, and names what the host gave', () => {
    const warnings = [];
    const job = quietJob({ warn: ({ message }) => warnings.push(message) });
    const variables = { a: '${SET}', b: '${EMPTY:-x}', c: '${UNSET:-x}', d: 'in ${SET}' };

    assert.deepEqual(expandVariables(variables, job, { SET: 'v', EMPTY: '' }), {
      a: 'v',
      b: '',
      c: 'x',
      d: 'in ${SET}',
    });
    assert.match(warnings.join(), /given SET, EMPTY from your environment/);
  });

  it('names a variable that the host lacks', () => {
    assert.throws(() => expandVariables({ a: '${JUDGE}' }, quietJob(), {}), {
      code: 'missing-variable',
      message: /JUDGE/,
    });
  });
});
