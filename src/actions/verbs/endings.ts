import type { ActionDefinition } from '../action.js';

export const finish: ActionDefinition = {
  name: 'finish',
  aliases: ['finished', 'done', 'answer', 'final_answer', 'stop', 'terminate'],
  help: ({ call }) =>
    `${call('finish', { answer: '"answer"' })}: end when the goal is reached, giving only the value asked for, or "done" if none was`,
  read(args) {
    const answer = args.optionalText('answer', 'result', 'message') ?? '';
    return () => Promise.resolve({ kind: 'finish', answer });
  },
};

export const fail: ActionDefinition = {
  name: 'fail',
  aliases: ['give_up', 'report_infeasible'],
  help: ({ call }) =>
    `${call('fail', { reason: '"reason"' })}: give up, only when you have found that the goal cannot be reached`,
  read(args) {
    const reason = args.optionalText('reason', 'message') ?? '';
    return () => Promise.resolve({ kind: 'fail', reason });
  },
};
