import assert from 'node:assert/strict';
import { setTimeout as delay } from 'node:timers/promises';

/** Tries `check` until it neither throws nor gives false, and fails with its last error if it never does. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await delay(100)) {
    try {
      const result = await check();
      assert.notEqual(result, false, `Never true: ${check}`);
      return result;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
