import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { arrangeMatches } from '../records.js';
import { DESK, editSelected, makeDesk, STATUSES } from './desk.js';

export default defineTask({
  ...DESK,
  id: 'support-handover',
  source: import.meta.url,
  about: 'Look up a colleague, then reassign a filtered list except for the rows of one priority.',
  goal: '{agent} ({email}) is away. Reassign their tickets with the status {status} to the colleague they are covered by on the Team page, except for the Urgent ones.',
  maxSteps: 35,
  setup(random) {
    const desk = makeDesk(random);
    const { tickets, agents } = desk.tables;
    const agent = random.pick(agents);
    const filter = { assignee: agent.name, status: random.pick(['New', 'Open', 'Pending']) };
    const matches = arrangeMatches(random, tickets, random.int(7, 9), filter, {
      assignee: agents.map(({ name }) => name),
      status: STATUSES,
    });
    const [urgent, moved] = [matches.slice(0, 2), matches.slice(2)];
    for (const ticket of urgent) ticket.priority = 'Urgent';
    for (const ticket of moved) ticket.priority = random.pick(['Low', 'Normal', 'High']);
    return {
      params: { agent: agent.name, email: agent.email, status: filter.status },
      ...serveDatabase(desk, [{ update: 'tickets', ids: idsOf(moved), values: { assignee: agent.cover } }]),
    };
  },
  solution: [
    { click: { text: 'Team' } },
    { remember: { row: '{email}', column: 'Covered by' }, as: 'cover' },
    { click: { text: 'All tickets' } },
    { select: '{agent}', in: { text: 'Assignee' } },
    { select: '{status}', in: { text: 'Status' } },
    { click: { role: 'checkbox', near: 'Subject' } },
    { click: { role: 'checkbox', near: 'Urgent' }, every: true },
    editSelected,
    { select: '{cover}', in: { text: 'Assignee' } },
    { click: { text: 'Apply' } },
  ],
});
