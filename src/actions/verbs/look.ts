import type { ActionDefinition } from '../action.js';

export const look: ActionDefinition = {
  name: 'look',
  aliases: ['screenshot', 'take_screenshot'],
  help: ({ call, one, the }) =>
    `${call('look')}: get a screenshot, to see pictures, charts, icons or colours. ${call('look', { selector: one })} shows only ${the('element')}`,
  read(args) {
    const target = args.optionalTarget();
    return async ({ resolve }) => ({ kind: 'look', spot: target && (await resolve(target, 'place')) });
  },
};
