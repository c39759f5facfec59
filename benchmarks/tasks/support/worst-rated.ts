import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { otherThan } from '../records.js';
import { DESK, GROUPS, makeDesk, PERIODS } from './desk.js';

export default defineTask({
  ...DESK,
  id: 'support-worst-rated',
  source: import.meta.url,
  about: 'Run a report that arrives on a timer, and act on the ticket that it names.',
  goal: 'Run the customer satisfaction report for the {group} group and the period "{period}". Set its worst rated ticket back to Open, and assign it to {agent}.',
  maxSteps: 30,
  setup(random) {
    const desk = makeDesk(random);
    const { tickets, agents } = desk.tables;
    const [group, period] = [random.pick(GROUPS), random.pick(PERIODS)];
    const ticket = tickets.find(({ id }) => id === desk.survey(group, period)?.worst)!;
    ticket.status = 'Solved';
    const agent = random.pick(
      otherThan(
        agents.map(({ name }) => name),
        ticket.assignee,
      ),
    );
    return {
      params: { group, period, agent },
      ...serveDatabase(desk, [
        { update: 'tickets', ids: [ticket.id], values: { status: 'Open', assignee: agent } },
      ]),
    };
  },
  solution: [
    { click: { text: 'Reports' } },
    { select: '{group}', in: { text: 'Group' } },
    { select: '{period}', in: { text: 'Period' } },
    { click: { text: 'Run report' } },
    { wait: 'Worst rated ticket' },
    { remember: { after: 'Worst rated ticket' }, as: 'id' },
    { click: { text: 'All tickets' } },
    { type: '{id}', into: { text: 'Search tickets' } },
    { remember: { row: '{id}', column: 'Subject' }, as: 'subject' },
    { click: { text: '{subject}' } },
    { select: 'Open', in: { text: 'Status' } },
    { select: '{agent}', in: { text: 'Assignee' } },
    { click: { text: 'Save changes' } },
  ],
});
