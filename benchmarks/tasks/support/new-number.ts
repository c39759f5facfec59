import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { DESK, MACROS, makeDesk, openTicket, phoneNumber } from './desk.js';

const SUBJECTS = [
  'We have moved office',
  'Update our contact details',
  'Our switchboard has changed',
  'You called an old line',
];

export default defineTask({
  ...DESK,
  id: 'support-new-number',
  source: import.meta.url,
  about: "Pick the right one of three numbers out of a message, and carry it to the customer's record.",
  goal: 'In the ticket "{subject}" a customer gives a new phone number. Reply with the macro "{macro}", set the ticket to Solved, and put the new number in the customer\'s record.',
  maxSteps: 30,
  setup(random) {
    const desk = makeDesk(random);
    const ticket = random.pick(desk.tables.tickets.slice(15));
    const customer = desk.tables.customers.find(({ company }) => company === ticket.company)!;
    const [phone, fax] = [phoneNumber(random), phoneNumber(random)];
    const macro = random.pick(MACROS.slice(0, 4));
    Object.assign(ticket, {
      subject: random.pick(SUBJECTS),
      status: 'Open',
      description: `Our new number is ${phone}. Please stop using ${customer.phone}, which will be cut off at the end of the month. The fax stays at ${fax}, and our email addresses have not changed.`,
    });
    return {
      params: { subject: ticket.subject, macro: macro.name },
      ...serveDatabase(desk, [
        { insert: 'messages', values: { ticket: ticket.id, kind: 'Public reply', text: macro.text } },
        { update: 'tickets', ids: [ticket.id], values: { status: 'Solved' } },
        { update: 'customers', ids: [customer.id], values: { phone } },
      ]),
    };
  },
  solution: [
    ...openTicket('{subject}'),
    { remember: { after: 'new number is' }, as: 'phone' },
    { remember: { after: 'Company' }, as: 'company' },
    { select: '{macro}', in: { text: 'Macro' } },
    { click: { text: 'Send' } },
    { select: 'Solved', in: { text: 'Status' } },
    { click: { text: 'Save changes' } },
    { click: { text: '{company}' } },
    { click: { text: 'Edit customer' } },
    { type: '{phone}', into: { text: 'Phone' } },
    { click: { text: 'Save' } },
  ],
});
