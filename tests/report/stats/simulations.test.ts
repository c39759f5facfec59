import { expect, test } from 'vitest';
import { coverage, falseAlarms, gatePower, SUITES, WEIGHTINGS, wrongChoices } from './simulations.js';

test.each(SUITES)('intervals cover with five seeds and weights on %j', (suite) => {
  expect(coverage(400, suite, 5, WEIGHTINGS.mixed)).toBeGreaterThanOrEqual(0.95);
});

test('identical noisy reruns seldom fail the gate', () => {
  expect(falseAlarms(200, 0.14, {})).toBeLessThanOrEqual(0.05);
});

test('the gate catches a large drop on one route', () => {
  expect(gatePower(100, 0.4, {})).toBeGreaterThan(0.8);
});

test('a route outside the margin is seldom recommended', () => {
  expect(wrongChoices(150, {})).toBeLessThanOrEqual(0.05);
});
