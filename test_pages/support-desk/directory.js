// Customers, the team, and its macros.
import pencil from '/icons/pencil.js';
import plus from '/icons/plus.js';
import { byId, db, notFound, notify, save, valuesOf } from '/shared/admin/app.js';
import { liveFilters } from '/shared/admin/filter-bars.js';
import { filledFrom, openDialog } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import {
  badge,
  bindActions,
  button,
  factsCard,
  link,
  pageHeading,
  tableCard,
} from '/shared/admin/widgets.js';
import { show } from '/shared/kit.js';
import { columns, groupField } from './fields.js';

const planField = { key: 'plan', label: 'Plan', options: ['Starter', 'Business', 'Enterprise'] };
const shiftField = { key: 'shift', label: 'Shift', options: ['Early', 'Late', 'Night', 'Weekend'] };
const agentFields = [
  { key: 'email', label: 'Email', type: 'email' },
  groupField,
  { key: 'role', label: 'Role', options: ['Trainee', 'Specialist', 'Supervisor'] },
  shiftField,
];

const unsolved = (key, value) =>
  db.tickets.filter((ticket) => ticket[key] === value && ticket.status !== 'Solved');

function edit(table, record, title, fields) {
  openDialog({
    title,
    fields: filledFrom(record, fields),
    confirm: 'Save',
    async submit(values) {
      await save({ update: table, ids: [record.id], values });
      notify('Changes saved.');
    },
  });
}

const editCustomer = (customer) =>
  edit('customers', customer, customer.company, [
    { key: 'contact', label: 'Contact' },
    { key: 'email', label: 'Email', type: 'email' },
    { key: 'phone', label: 'Phone', type: 'tel' },
    planField,
  ]);

export function customerList(screen) {
  listScreen(screen, {
    title: 'Customers',
    filterBar: liveFilters,
    searchLabel: 'Search customers',
    filters: [planField, { key: 'city', label: 'City', options: valuesOf(db.customers, 'city') }],
    rows: db.customers,
    columns: [
      { title: 'Company', key: 'company', render: ({ id, company }) => link(`customer/${id}`, company) },
      { title: 'Contact', key: 'contact' },
      { title: 'Email', key: 'email' },
      { title: 'City', key: 'city' },
      { title: 'Plan', key: 'plan', render: ({ plan }) => badge(plan, { Enterprise: 'info' }) },
      { title: 'Seats', key: 'seats', number: true },
      { title: 'Unsolved', render: ({ company }) => unsolved('company', company).length, number: true },
      { title: 'Renews', key: 'renews' },
    ],
    rowActions: [{ label: 'Edit customer', icon: pencil, run: ([customer]) => editCustomer(customer) }],
  });
}

export function customerDetail(screen, id) {
  const customer = byId(db.customers, id);
  if (!customer) return notFound(screen);
  const action = { label: 'Edit customer', icon: pencil, run: () => editCustomer(customer) };
  show(screen, [
    pageHeading(customer.company, button(action)),
    factsCard('Profile', {
      Contact: customer.contact,
      Email: customer.email,
      Phone: customer.phone,
      City: customer.city,
      'Customer since': customer.since,
    }),
    factsCard('Subscription', {
      Plan: customer.plan,
      Seats: customer.seats,
      Renews: customer.renews,
      'Contract number': customer.contract,
      'Billing reference': customer.billingReference,
      'Account owner': customer.owner,
      'Onboarded by': customer.onboardedBy,
    }),
    tableCard(
      'Ticket history',
      Object.values(columns).filter(({ key }) => key !== 'company'),
      db.tickets.filter(({ company }) => company === customer.company),
    ),
  ]);
  bindActions(screen, [action]);
}

function addAgent() {
  openDialog({
    title: 'New team member',
    fields: [{ key: 'name', label: 'Full name' }, ...agentFields],
    confirm: 'Send invite',
    validate: ({ name }) =>
      db.agents.some((agent) => agent.name === name) && `${name} is already in the team.`,
    async submit(values) {
      await save({ insert: 'agents', values });
      notify('Invitation sent.');
    },
  });
}

export function teamList(screen) {
  listScreen(screen, {
    title: 'Team',
    actions: [{ label: 'Add agent', icon: plus, primary: true, run: addAgent }],
    filterBar: liveFilters,
    searchLabel: 'Search agents',
    filters: [groupField, shiftField],
    rows: db.agents,
    columns: [
      { title: 'Agent', key: 'name' },
      { title: 'Email', key: 'email' },
      { title: 'Group', key: 'group' },
      { title: 'Role', key: 'role' },
      { title: 'Shift', key: 'shift' },
      { title: 'Covered by', key: 'cover' },
      { title: 'Unsolved', render: ({ name }) => unsolved('assignee', name).length, number: true },
    ],
    rowActions: [
      { label: 'Edit agent', icon: pencil, run: ([agent]) => edit('agents', agent, agent.name, agentFields) },
    ],
  });
}

export function macroList(screen) {
  const fields = [
    { key: 'name', label: 'Name' },
    { key: 'text', label: 'Reply', type: 'textarea' },
  ];
  listScreen(screen, {
    title: 'Macros',
    filterBar: liveFilters,
    searchLabel: 'Search macros',
    rows: db.macros,
    columns: fields.map(({ key, label }) => ({ key, title: label })),
    rowActions: [
      { label: 'Edit macro', icon: pencil, run: ([macro]) => edit('macros', macro, 'Edit macro', fields) },
    ],
  });
}
