// The records of the help desk in test_pages/support-desk, and the steps that its tasks share.
import type { Solution, SolutionStep } from '../../../src/mock/solution.js';
import type { Random } from '../../../src/tasks/index.js';
import type { Database } from '../database.js';
import { CITIES, companies, people, PEOPLE } from '../made-up.js';
import { daysAgo, otherThan, serialNumbers, TODAY } from '../records.js';

export const GROUPS = ['Accounts', 'Billing', 'Shipping', 'Technical'];
export const STATUSES = ['New', 'Open', 'Pending', 'Solved'];
export const PRIORITIES = ['Low', 'Normal', 'High', 'Urgent'];
export const SHIFTS = ['Early', 'Late', 'Night', 'Weekend'];
export const PERIODS = ['Last week', 'Last month', 'Last quarter'];

export const SUBJECTS = `Invoice shows the wrong address, Card was charged twice, Cannot reset my password,
  Export stops at 500 rows, Parcel arrived damaged, Refund has not arrived, Add five more seats,
  Dashboard is slow to load, Webhook returns an error, Change the payment date, Tracking link is broken,
  Two-step code never comes, Receipt needs a VAT number, Wrong item in the box, Calendar sync has stopped,
  Remove a former employee, Discount was not applied, Mobile app logs me out, Delivery is a week late,
  Need a copy of our terms, Import skips some columns, Move to yearly payment, Customs form is missing,
  Alerts go to the spam folder, Rename our workspace, API key was revoked, Return label will not print,
  Time zone is wrong on charts, Quote for a second site, Attachments fail to upload, Credit note is missing,
  Courier left no message, Single sign-on loops, Statement total is wrong, Restore a deleted project,
  Printer driver is rejected, Split an order in two, Trial ended too soon, Audit log has a gap,
  Backup did not run, Price differs from the quote, Unlock an admin login`.split(/,\s+/);

const DESCRIPTIONS = [
  'We first noticed this on Monday, and it has happened three times since. Two colleagues in our other office see the same thing. Could you look into it and tell us what to expect?',
  'I went through the help centre article and followed each step, but it made no difference. Our month-end close is on Friday, so we would be grateful for an answer before then.',
  'I raised this with your colleague last week and was asked to put it in writing. Nothing has changed on our side since January. Tell me if you need more details from us.',
];

export const MACROS = [
  { name: 'Details updated', text: 'Thank you. We have updated your details, and nothing more is needed.' },
  { name: 'Record corrected', text: 'We have corrected our records. Sorry for the trouble.' },
  { name: 'Request completed', text: 'This is now done. Write back if anything looks wrong.' },
  { name: 'Change confirmed', text: 'We have made the change that you asked for.' },
  { name: 'Ask for a screenshot', text: 'Could you send us a screenshot of what you see?' },
  {
    name: 'Passed to engineering',
    text: 'Our engineers are looking into this, and we will write again soon.',
  },
  { name: 'Refund issued', text: 'We have issued a refund, which should reach you within five days.' },
];

export type Ticket = { id: number } & Record<
  | 'subject'
  | 'description'
  | 'company'
  | 'status'
  | 'priority'
  | 'group'
  | 'assignee'
  | 'channel'
  | 'opened'
  | 'sla',
  string
>;
type Agent = { id: number } & Record<'name' | 'email' | 'group' | 'role' | 'shift' | 'cover', string>;
type Customer = { id: number; seats: number } & Record<
  | 'company'
  | 'contact'
  | 'email'
  | 'phone'
  | 'city'
  | 'plan'
  | 'since'
  | 'renews'
  | 'contract'
  | 'billingReference'
  | 'owner'
  | 'onboardedBy',
  string
>;

export interface Desk extends Database {
  tables: Database['tables'] & { tickets: Ticket[]; agents: Agent[]; customers: Customer[] };
  /** The result of the satisfaction report for a group and a period. */
  survey: (group: string, period: string) => { worst: number } | undefined;
}

export const phoneNumber = (random: Random): string => `${random.int(202, 989)}-555-0${random.int(120, 199)}`;

export const agentEmail = (name: string): string => `${name.toLowerCase().replace(' ', '.')}@beacon.example`;

function makeAgents(random: Random, names: string[]): Agent[] {
  return names.map((name, index) => ({
    id: index + 1,
    name,
    email: agentEmail(name),
    group: GROUPS[index % GROUPS.length]!,
    role: random.pick(['Trainee', 'Specialist', 'Specialist', 'Supervisor']),
    shift: random.pick(SHIFTS),
    cover: random.pick(otherThan(names, name)),
  }));
}

function makeCustomers(random: Random, agents: string[]): Customer[] {
  const contacts = random.sample(otherThan(PEOPLE, ...agents), 18);
  return companies(random, contacts.length).map((company, index) => {
    const contact = contacts[index]!;
    const [owner, onboardedBy] = random.sample(agents, 2) as [string, string];
    return {
      id: index + 1,
      company,
      contact,
      email: `${contact.split(' ')[0]}@${company.split(' ')[0]}.example`.toLowerCase(),
      phone: phoneNumber(random),
      city: random.pick(CITIES),
      plan: random.pick(['Starter', 'Business', 'Enterprise']),
      seats: random.int(5, 240),
      since: daysAgo(random.int(200, 1500)),
      renews: daysAgo(-random.int(20, 340)),
      contract: `CN-${random.int(20_000, 98_999)}`,
      billingReference: `BR-${random.int(20_000, 98_999)}`,
      owner,
      onboardedBy,
    };
  });
}

function makeTickets(random: Random, agents: string[], customers: Customer[]): Ticket[] {
  const ids = serialNumbers(random, 42_000, SUBJECTS.length).reverse();
  return random.shuffle(SUBJECTS).map((subject, index) => ({
    id: ids[index]!,
    subject,
    description: random.pick(DESCRIPTIONS),
    company: random.pick(customers.slice(0, 12)).company,
    status: random.pick(['Open', ...STATUSES]),
    priority: random.pick(['Normal', 'Normal', ...PRIORITIES]),
    group: random.pick(GROUPS),
    assignee: random.pick(['Unassigned', ...agents]),
    channel: random.pick(['Email', 'Chat', 'Phone']),
    opened: daysAgo(Math.floor(index / 3)),
    sla: random.pick(['good', 'good', 'good', 'good', 'warning', 'critical']),
  }));
}

export function makeDesk(random: Random): Desk {
  const names = people(random, 12);
  const customers = makeCustomers(random, names);
  const tickets = makeTickets(random, names, customers);
  const surveys = GROUPS.flatMap((group) =>
    PERIODS.map((period) => {
      const inGroup = tickets.filter((ticket) => ticket.group === group);
      const [best, worst] = random.sample(inGroup.length > 1 ? inGroup : tickets, 2) as [Ticket, Ticket];
      const [responses, satisfied, firstReplyMinutes] = [
        random.int(24, 380),
        random.int(72, 97),
        random.int(12, 95),
      ];
      return { group, period, responses, satisfied, firstReplyMinutes, best: best.id, worst: worst.id };
    }),
  );
  const survey: Desk['survey'] = (group, period) =>
    surveys.find((one) => one.group === group && one.period === period);
  return {
    tables: {
      tickets,
      customers,
      agents: makeAgents(random, names),
      macros: MACROS.map((macro, index) => ({ id: index + 1, ...macro })),
      messages: [],
    },
    defaults: {
      tickets: {
        status: 'New',
        assignee: 'Unassigned',
        channel: 'Phone',
        opened: TODAY,
        sla: 'good',
        description: 'Logged from a phone call.',
      },
      messages: { author: 'Duty supervisor' },
      agents: { cover: '' },
    },
    jobs: { satisfaction: ({ group, period }) => survey(String(group), String(period)) },
    survey,
  };
}

/** What every task of this app has in common. */
export const DESK = { category: 'support', pages: 'support-desk' };

/** From the list of tickets, opens the one with this subject. */
export const openTicket = (subject: string): Solution => [
  { type: subject, into: { text: 'Search tickets' } },
  { click: { text: subject } },
];

export const editSelected: SolutionStep = { click: { text: 'Edit selected', icon: 'pencil' } };
