import type { Driver } from '../../browser/driver-types.js';

/** A driver with some methods replaced. */
export function overlay(driver: Driver, methods: Partial<Driver>): Driver {
  return Object.setPrototypeOf(methods, driver) as Driver;
}
