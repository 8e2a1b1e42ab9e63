import assert from 'node:assert/strict';
import { test } from 'node:test';
import { share } from '../../src/share.js';

// @scenario bill/an-odd-cent
test('rounds a share up', () => {
  assert.equal(share(1000, 3), 334);
});

test('refuses half a person', () => {
  assert.throws(() => share(1000, 1.5), RangeError);
});
