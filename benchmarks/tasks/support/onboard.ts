import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { PEOPLE } from '../made-up.js';
import { arrangeMatches, otherThan } from '../records.js';
import { agentEmail, DESK, editSelected, GROUPS, makeDesk, SHIFTS } from './desk.js';

export default defineTask({
  ...DESK,
  id: 'support-onboard',
  source: import.meta.url,
  about: 'Create a record, then use it in a bulk change that has exceptions.',
  goal: 'Add {name} ({email}) to the team as a Trainee in the {group} group, on the {shift} shift. Then assign them all unassigned tickets of that group, except those with High priority.',
  maxSteps: 45,
  setup(random) {
    const desk = makeDesk(random);
    const { tickets, agents, customers } = desk.tables;
    const names = agents.map(({ name }) => name);
    const name = random.pick(otherThan(PEOPLE, ...names, ...customers.map(({ contact }) => contact)));
    const agent = { name, email: agentEmail(name), group: random.pick(GROUPS), shift: random.pick(SHIFTS) };
    const filter = { group: agent.group, assignee: 'Unassigned' };
    const matches = arrangeMatches(random, tickets, random.int(7, 10), filter, {
      group: GROUPS,
      assignee: names,
    });
    const [kept, moved] = [matches.slice(0, 3), matches.slice(3)];
    for (const ticket of matches) {
      ticket.status = random.pick(['New', 'Open']);
      ticket.priority = kept.includes(ticket) ? 'High' : random.pick(['Low', 'Normal']);
    }
    return {
      params: agent,
      ...serveDatabase(desk, [
        { insert: 'agents', values: { ...agent, role: 'Trainee' } },
        { update: 'tickets', ids: idsOf(moved), values: { assignee: name } },
      ]),
    };
  },
  solution: [
    { click: { text: 'Team' } },
    { click: { text: 'Add agent' } },
    { type: '{name}', into: { text: 'Full name' } },
    { type: '{email}', into: { text: 'Email' } },
    { select: '{group}', in: { text: 'Group' } },
    { select: 'Trainee', in: { text: 'Role' } },
    { select: '{shift}', in: { text: 'Shift' } },
    { click: { text: 'Send invite' } },
    { click: { text: 'All tickets' } },
    { select: '{group}', in: { text: 'Group' } },
    { select: 'Unassigned', in: { text: 'Assignee' } },
    { click: { role: 'checkbox', near: 'Subject' } },
    { click: { role: 'checkbox', near: 'High' }, every: true },
    editSelected,
    { select: '{name}', in: { text: 'Assignee' } },
    { click: { text: 'Apply' } },
  ],
});
