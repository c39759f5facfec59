import { answered, defineTask, number } from '../../../src/tasks/index.js';
import { nextId, serveDatabase } from '../database.js';
import { DESK, GROUPS, makeDesk } from './desk.js';

const SUBJECTS = [
  'Extend the notice period',
  'Question about renewal',
  'Book a training day',
  'Pause for the summer',
];

export default defineTask({
  ...DESK,
  id: 'support-log-call',
  source: import.meta.url,
  about: "Find a caller's company and contract number, create a ticket with them, and report its number.",
  goal: '{contact} has phoned. Create a ticket for their company with the subject "{subject}", in the {group} group, with {priority} priority and the company\'s contract number. Answer with the new ticket\'s ID only.',
  maxSteps: 30,
  setup(random) {
    const desk = makeDesk(random);
    const { contact, company, contract } = random.pick(desk.tables.customers);
    const asked = {
      subject: random.pick(SUBJECTS),
      group: random.pick(GROUPS),
      priority: random.pick(['Low', 'High', 'Urgent']),
    };
    const served = serveDatabase(desk, [{ insert: 'tickets', values: { ...asked, company, contract } }]);
    return {
      ...served,
      params: { contact, ...asked },
      checks: [
        ...served.checks,
        answered(number(nextId(desk.tables.tickets), ['#'], 'ticket', 'ticket ID', 'ID')),
      ],
    };
  },
  solution: [
    { click: { text: 'Customers' } },
    { type: '{contact}', into: { text: 'Search customers' } },
    { remember: { row: '{contact}', column: 'Company' }, as: 'company' },
    { click: { text: '{company}' } },
    { remember: { after: 'Contract number' }, as: 'contract' },
    { click: { text: 'All tickets' } },
    { click: { text: 'New ticket' } },
    { type: '{subject}', into: { text: 'Subject' } },
    { select: '{company}', in: { text: 'Company' } },
    { select: '{group}', in: { text: 'Group' } },
    { select: '{priority}', in: { text: 'Priority' } },
    { type: '{contract}', into: { text: 'Contract number' } },
    { click: { text: 'Create' } },
    { answer: { after: 'Ticket ID' } },
  ],
});
