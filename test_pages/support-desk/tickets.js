import check from '/icons/check.js';
import pencil from '/icons/pencil.js';
import plus from '/icons/plus.js';
import trash from '/icons/trash-2.js';
import userMinus from '/icons/user-minus.js';
import { db, go, idsOf, notify, save, valuesOf } from '/shared/admin/app.js';
import { liveFilters } from '/shared/admin/filter-bars.js';
import { openDialog } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import { dot } from '/shared/admin/widgets.js';
import { columns, groupField, priorityField, ticketProperties } from './fields.js';

const counted = (tickets) => (tickets.length === 1 ? '1 ticket' : `${tickets.length} tickets`);

async function update(tickets, values) {
  await save({ update: 'tickets', ids: idsOf(tickets), values });
  notify(`Updated ${counted(tickets)}.`);
}

function editTickets(tickets) {
  openDialog({
    title: `Edit ${counted(tickets)}`,
    fields: ticketProperties().map((field) => ({ ...field, blank: 'No change', optional: true })),
    submit: (values) =>
      update(tickets, Object.fromEntries(Object.entries(values).filter(([, value]) => value))),
  });
}

function deleteTickets(tickets) {
  openDialog({
    title: `Delete ${counted(tickets)}?`,
    text: 'This cannot be undone.',
    confirm: 'Delete',
    async submit() {
      await save({ remove: 'tickets', ids: idsOf(tickets) });
      notify(`Deleted ${counted(tickets)}.`);
    },
  });
}

function newTicket() {
  openDialog({
    title: 'Log a phone call',
    fields: [
      { key: 'subject', label: 'Subject' },
      { key: 'company', label: 'Company', options: valuesOf(db.customers, 'company') },
      groupField,
      { ...priorityField, value: 'Normal' },
      { key: 'contract', label: 'Contract number', optional: true },
    ],
    confirm: 'Create',
    async submit(values) {
      await save({ insert: 'tickets', values });
      go(`ticket/${db.tickets[0].id}`);
      notify('Ticket created.');
    },
  });
}

export function ticketList(screen, status) {
  listScreen(screen, {
    title: status ? `${status} tickets` : 'Tickets',
    actions: [{ label: 'New ticket', icon: plus, primary: true, run: newTicket }],
    filterBar: liveFilters,
    searchLabel: 'Search tickets',
    filters: ticketProperties().filter(({ key }) => !(status && key === 'status')),
    rows: db.tickets.filter((ticket) => !status || ticket.status === status),
    columns: [{ title: 'SLA', render: ({ sla }) => dot(sla) }, ...Object.values(columns)],
    bulkActions: [
      { label: 'Edit selected', icon: pencil, run: editTickets },
      { label: 'Mark as solved', icon: check, run: (tickets) => update(tickets, { status: 'Solved' }) },
      { label: 'Unassign', icon: userMinus, run: (tickets) => update(tickets, { assignee: 'Unassigned' }) },
      { label: 'Delete selected', icon: trash, run: deleteTickets },
    ],
  });
}
