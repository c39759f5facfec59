import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { otherThan } from '../records.js';
import { DESK, makeDesk, type Ticket } from './desk.js';

export default defineTask({
  ...DESK,
  id: 'support-merge',
  source: import.meta.url,
  about: 'Tell three tickets with one subject apart, and carry the ID of one into a dialog on another.',
  goal: 'The ticket "{subject}" came in more than once. Merge the one that came by {duplicate} into the one that came by {original}, as a duplicate. Then set the priority of the one that came by {original} to {priority}.',
  maxSteps: 25,
  setup(random) {
    const desk = makeDesk(random);
    const copies = random.sample(desk.tables.tickets, 3);
    const [original, duplicate] = copies as [Ticket, Ticket];
    const { subject, company } = original;
    random.shuffle(['Email', 'Chat', 'Phone']).forEach((channel, index) => {
      Object.assign(copies[index]!, { subject, company, channel, status: 'Open' });
    });
    const priority = random.pick(otherThan(['Low', 'High', 'Urgent'], original.priority));
    return {
      params: { subject, duplicate: duplicate.channel, original: original.channel, priority },
      ...serveDatabase(desk, [
        {
          update: 'tickets',
          ids: [duplicate.id],
          values: { status: 'Solved', mergedInto: original.id, mergeReason: 'Duplicate' },
        },
        { update: 'tickets', ids: [original.id], values: { priority } },
      ]),
    };
  },
  solution: [
    { type: '{subject}', into: { text: 'Search tickets' } },
    { remember: { row: '{original}', column: 'ID' }, as: 'id' },
    { click: { text: '{subject}', near: '{duplicate}' } },
    { click: { text: 'Merge into another ticket', icon: 'merge' } },
    { type: '{id}', into: { text: 'Target ticket ID' } },
    { select: 'Duplicate', in: { text: 'Reason' } },
    { click: { text: 'Merge' } },
    { select: '{priority}', in: { text: 'Priority' } },
    { click: { text: 'Save changes' } },
  ],
});
