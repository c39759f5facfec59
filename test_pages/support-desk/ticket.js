import back from '/icons/arrow-left.js';
import merge from '/icons/merge.js';
import { byId, db, go, notFound, notify, save, screenState } from '/shared/admin/app.js';
import { filledFrom, formFields, onSend, openDialog, readForm } from '/shared/admin/forms.js';
import {
  bindActions,
  card,
  factsCard,
  iconButton,
  link,
  pageHeading,
  tableCard,
} from '/shared/admin/widgets.js';
import { html, show } from '/shared/kit.js';
import { shortColumns, statusBadge, ticketProperties } from './fields.js';

function mergeTicket(ticket) {
  const targetOf = ({ into }) => byId(db.tickets, into.replace(/^#/, ''));
  openDialog({
    title: `Merge #${ticket.id}`,
    text: 'This ticket will be solved, and will point to the one that you name.',
    fields: [
      { key: 'into', label: 'Target ticket ID' },
      { key: 'reason', label: 'Reason', options: ['Duplicate', 'Follow-up', 'Same incident'] },
    ],
    confirm: 'Merge',
    validate: (values) => [undefined, ticket].includes(targetOf(values)) && 'Enter the ID of another ticket.',
    async submit(values) {
      const { id } = targetOf(values);
      await save({
        update: 'tickets',
        ids: [ticket.id],
        values: { status: 'Solved', mergedInto: id, mergeReason: values.reason },
      });
      go(`ticket/${id}`);
      notify(`Merged #${ticket.id} into this ticket.`);
    },
  });
}

const message = ({ kind, author, text }) =>
  html`<article class="message ${kind === 'Internal note' ? 'note' : ''}">
    <div class="row"><strong>${author}</strong> <span class="muted">${kind}</span></div>
    <p>${text}</p>
  </article>`;

const composer = () =>
  html`<form id="composer" class="stack">
    <textarea name="text" aria-label="Write a message" placeholder="Write a message" required></textarea>
    <div class="row">
      ${formFields('composer', [
        { key: 'kind', label: 'Send as', options: ['Public reply', 'Internal note'], value: 'Public reply' },
        {
          key: 'macro',
          label: 'Macro',
          options: db.macros.map(({ name }) => name),
          blank: 'None',
          optional: true,
        },
      ])}
      <button class="primary push">Send</button>
    </div>
  </form>`;

/** Saving one form redraws the screen, which must not lose what was entered in the other. */
function keepDraft(form) {
  for (const [name, value] of Object.entries(screenState[form.id] ?? {})) form.elements[name].value = value;
  form.addEventListener('change', () => (screenState[form.id] = readForm(form)));
}

function bindForms(screen, ticket) {
  const [reply, properties] = ['#composer', '#properties'].map((id) => screen.querySelector(id));
  reply.elements.macro.addEventListener('change', ({ target }) => {
    reply.elements.text.value = db.macros.find(({ name }) => name === target.value)?.text ?? '';
  });
  [reply, properties].forEach(keepDraft);
  onSend(reply, async ({ kind, text }) => {
    delete screenState.composer;
    await save({ insert: 'messages', values: { ticket: ticket.id, kind, text } });
    notify('Message added.');
  });
  onSend(properties, async (values) => {
    await save({ update: 'tickets', ids: [ticket.id], values });
    notify('Ticket saved.');
  });
}

export function ticketDetail(screen, id) {
  const ticket = byId(db.tickets, id);
  if (!ticket) return notFound(screen);
  const customer = db.customers.find(({ company }) => company === ticket.company);
  const messages = db.messages.filter((one) => one.ticket === ticket.id).reverse();
  const others = db.tickets.filter((other) => other.company === ticket.company && other !== ticket);
  const actions = [
    { label: 'Back to the list', icon: back, run: () => go('tickets') },
    {
      label: 'Merge into another ticket',
      icon: merge,
      disabled: ticket.mergedInto,
      run: () => mergeTicket(ticket),
    },
  ];
  const opening = { author: customer.contact, kind: `via ${ticket.channel}`, text: ticket.description };
  show(screen, [
    pageHeading(html`#${ticket.id} ${ticket.subject}`, statusBadge(ticket), actions.map(iconButton)),
    html`<div class="split">
      <div class="stack">
        ${card('Conversation', [[opening, ...messages].map(message), composer()])}
        ${tableCard('Other tickets from this customer', shortColumns, others.slice(0, 6))}
      </div>
      <div class="stack">
        ${card(
          'Properties',
          html`<form id="properties" class="stack">
            ${formFields('ticket', filledFrom(ticket, ticketProperties()))}
            <button class="primary">Save changes</button>
          </form>`,
        )}
        ${factsCard('Details', {
          'Ticket ID': ticket.id,
          Company: link(`customer/${customer.id}`, customer.company),
          Requester: customer.contact,
          Plan: customer.plan,
          Channel: ticket.channel,
          Opened: ticket.opened,
          ...(ticket.contract && { Contract: ticket.contract }),
          ...(ticket.mergedInto && {
            'Merged into': link(`ticket/${ticket.mergedInto}`, `#${ticket.mergedInto}`),
          }),
        })}
      </div>
    </div>`,
  ]);
  bindActions(screen, actions);
  bindForms(screen, ticket);
}
