import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { arrangeMatches, otherThan } from '../records.js';
import { DESK, editSelected, GROUPS, makeDesk, STATUSES } from './desk.js';

export default defineTask({
  ...DESK,
  id: 'support-overdue',
  source: import.meta.url,
  about: 'Change the rows of a filtered list whose deadline, shown only by a coloured dot, has passed.',
  visual: true,
  goal: 'Among the {status} tickets of the {group} group, those with a red SLA dot are overdue. Make them Urgent and assign them to {agent}.',
  maxSteps: 30,
  setup(random) {
    const desk = makeDesk(random);
    const { tickets, agents } = desk.tables;
    const names = agents.map(({ name }) => name);
    const filter = { group: random.pick(GROUPS), status: random.pick(['New', 'Open', 'Pending']) };
    const matches = arrangeMatches(random, tickets, random.int(9, 12), filter, {
      group: GROUPS,
      status: STATUSES,
    });
    const overdue = matches.slice(0, random.int(2, 3));
    const agent = random.pick(otherThan(names, ...overdue.map(({ assignee }) => assignee)));
    for (const ticket of matches) {
      ticket.sla = overdue.includes(ticket) ? 'critical' : random.pick(['good', 'good', 'warning']);
      ticket.priority = random.pick(['Low', 'Normal', 'High']);
    }
    return {
      params: { ...filter, agent },
      ...serveDatabase(desk, [
        { update: 'tickets', ids: idsOf(overdue), values: { priority: 'Urgent', assignee: agent } },
      ]),
    };
  },
  solution: [
    { select: '{status}', in: { text: 'Status' } },
    { select: '{group}', in: { text: 'Group' } },
    { click: { role: 'checkbox', near: { colour: 'red' } }, every: true },
    editSelected,
    { select: 'Urgent', in: { text: 'Priority' } },
    { select: '{agent}', in: { text: 'Assignee' } },
    { click: { text: 'Apply' } },
  ],
});
