import { onTestFinished } from 'vitest';
import { ActionFailure } from '../../src/browser/driver-types.js';
import { drive } from '../runtime/shorthand.js';

/** Plays a route by hand, as the loop would: `look` gives an observation, and `click` the action's result. */
export function seat(definition, driver, scope = 'viewport') {
  const route = definition.create();
  let view, last;
  const resolve = (name) => route.resolve({ kind: 'name', name }, view, 'click');
  return {
    resolve,
    async look() {
      view = { driver, snapshot: await driver.snapshot(scope, definition.details) };
      const { text } = await route.observe(view, last);
      last = {};
      return text;
    },
    async click(name) {
      try {
        await driver.perform({ verb: 'click', target: await resolve(name) });
        return 'ok';
      } catch (failure) {
        if (!(failure instanceof ActionFailure)) throw failure;
        last = { failure, targets: [{ kind: 'name', name }] };
        return failure.message;
      }
    },
  };
}

export async function seatAt(definition, page, scope?) {
  const driver = await drive(page);
  onTestFinished(() => driver.detach());
  return { page, driver, ...seat(definition, driver, scope) };
}
