import { db, runJob } from '/shared/admin/app.js';
import { formFields, onSend } from '/shared/admin/forms.js';
import { card, factsCard, pageHeading, tableCard } from '/shared/admin/widgets.js';
import { html, show } from '/shared/kit.js';
import { groupField, statusField } from './fields.js';

const periodField = { key: 'period', label: 'Period', options: ['Last week', 'Last month', 'Last quarter'] };

const workloadColumns = [
  { title: 'Agent', key: 'name' },
  { title: 'Shift', key: 'shift' },
  ...statusField.options.map((status) => ({
    title: status,
    number: true,
    render: ({ name }) =>
      db.tickets.filter((ticket) => ticket.assignee === name && ticket.status === status).length,
  })),
];

export function reports(screen) {
  show(screen, [
    pageHeading('Reports'),
    card(
      'Customer satisfaction',
      html`<form class="row">
        ${formFields('report', [groupField, periodField])}<button class="primary">Run report</button>
      </form>`,
    ),
    html`<div id="result" aria-live="polite" hidden></div>`,
    tableCard('Workload', workloadColumns, db.agents),
  ]);
  const result = screen.querySelector('#result');
  const run = screen.querySelector('form button');
  onSend(screen.querySelector('form'), async (fields) => {
    result.hidden = false;
    run.disabled = true;
    show(result, html`<p class="card muted">Generating the report…</p>`);
    const survey = await runJob('satisfaction', fields);
    run.disabled = false;
    show(
      result,
      factsCard(`${fields.group}, ${fields.period.toLowerCase()}`, {
        Responses: survey.responses,
        Satisfied: `${survey.satisfied}%`,
        'First reply': `${survey.firstReplyMinutes} min`,
        'Best rated ticket': survey.best,
        'Worst rated ticket': survey.worst,
      }),
    );
  });
}
