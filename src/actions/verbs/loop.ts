import { z } from 'zod';
import { defineLoopAction, targetField } from '../action.js';

export const finish = defineLoopAction({
  name: 'finish',
  aliases: ['finished', 'done', 'answer', 'final_answer', 'stop', 'terminate'],
  schema: z.object({ answer: z.string() }),
  example: ({ call }) => call('finish', { answer: '"answer"' }),
  help: () => 'end when the goal is reached, giving only the value asked for, or "done" if none was',
  read: (args) => ({ answer: args.optionalText('answer', 'result', 'message') ?? '' }),
  effect: ({ answer }) => ({ kind: 'finish', answer }),
});

export const fail = defineLoopAction({
  name: 'fail',
  aliases: ['give_up', 'report_infeasible'],
  schema: z.object({ reason: z.string() }),
  example: ({ call }) => call('fail', { reason: '"reason"' }),
  help: () => 'give up, only when you have found that the goal cannot be reached',
  read: (args) => ({ reason: args.optionalText('reason', 'message') ?? '' }),
  effect: ({ reason }) => ({ kind: 'fail', reason }),
});

export const look = defineLoopAction({
  name: 'look',
  aliases: ['screenshot', 'take_screenshot'],
  schema: z.object({ target: targetField('place').optional() }),
  example: ({ call }) => call('look'),
  help: ({ call, one, the }) =>
    `get a screenshot, to see pictures, charts, icons or colours. ${call('look', { selector: one })} shows only ${the('element')}`,
  read: (args) => ({ target: args.optionalTarget() }),
  effect: ({ target }) => ({ kind: 'look', target }),
});
