// Mocha's usual output, and the counts in a file, so that a process that ends early cannot pass.
const { writeFileSync } = require('node:fs');
const { reporters } = require('mocha');

module.exports = class CountingReporter extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once('end', () => writeFileSync(process.env.BENCHSIDE_TEST_RESULT, JSON.stringify(runner.stats)));
  }
};
