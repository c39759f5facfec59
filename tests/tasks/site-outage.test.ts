import { expect, test } from 'vitest';
import { siteOf } from '../../src/tasks/site-outage.js';

test.each([
  ['https://app.example.com', 'https://api.eu.example.com'],
  ['https://www.example.co.uk', 'https://example.co.uk'],
  ['http://localhost:3000', 'http://127.0.0.1:8080'],
])('an outage at %s or %s is one site’s', (one, other) => {
  expect(siteOf(one)).toBe(siteOf(other));
});

test.each([
  ['https://shop.co.uk', 'https://ads.co.uk'],
  ['https://shop.github.io', 'https://ads.github.io'],
  ['http://192.0.2.1', 'http://198.51.2.1'],
])('%s and %s belong to different parties', (one, other) => {
  expect(siteOf(one)).not.toBe(siteOf(other));
});
