import type { ActionDefinition } from '../action.js';

export const look: ActionDefinition = {
  name: 'look',
  aliases: ['screenshot', 'take_screenshot'],
  help: 'look(): get a screenshot, to see pictures, charts, icons or colours. look(N) shows only element N',
  read(args) {
    const target = args.optionalTarget();
    // An async function, so that a target that was not shown rejects like any other action's.
    return async ({ resolve }) => Promise.resolve({ kind: 'look', spot: target && resolve(target) });
  },
};
