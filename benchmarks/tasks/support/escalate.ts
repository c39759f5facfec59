import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { DESK, makeDesk, openTicket } from './desk.js';

export default defineTask({
  ...DESK,
  id: 'support-escalate',
  source: import.meta.url,
  about: "Carry a name from a customer's page back to a ticket.",
  goal: 'Assign the ticket "{subject}" to the account owner of the company that raised it, set its priority to {priority}, and add the internal note "{note}".',
  maxSteps: 30,
  setup(random) {
    const desk = makeDesk(random);
    const ticket = random.pick(desk.tables.tickets.slice(15));
    const { owner, onboardedBy } = desk.tables.customers.find(({ company }) => company === ticket.company)!;
    Object.assign(ticket, { status: 'Open', priority: 'Normal', assignee: onboardedBy });
    const priority = random.pick(['High', 'Urgent']);
    const note = random.pick([
      'Please call them today',
      'Renewal is at risk',
      'Second complaint this month',
      'They asked for a manager',
    ]);
    return {
      params: { subject: ticket.subject, priority, note },
      ...serveDatabase(desk, [
        { update: 'tickets', ids: [ticket.id], values: { assignee: owner, priority } },
        { insert: 'messages', values: { ticket: ticket.id, kind: 'Internal note', text: note } },
      ]),
    };
  },
  solution: [
    ...openTicket('{subject}'),
    { remember: { after: 'Company' }, as: 'company' },
    { click: { text: '{company}' } },
    { remember: { after: 'Account owner' }, as: 'owner' },
    { click: { text: '{subject}' } },
    { select: '{owner}', in: { text: 'Assignee' } },
    { select: '{priority}', in: { text: 'Priority' } },
    { click: { text: 'Save changes' } },
    { type: '{note}', into: { text: 'Write a message' } },
    { select: 'Internal note', in: { text: 'Send as' } },
    { click: { text: 'Send' } },
  ],
});
