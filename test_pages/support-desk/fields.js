// The fields and columns of a ticket, which several screens show.
import { db, valuesOf } from '/shared/admin/app.js';
import { badge, link } from '/shared/admin/widgets.js';

export const groupField = {
  key: 'group',
  label: 'Group',
  options: ['Accounts', 'Billing', 'Shipping', 'Technical'],
};
export const statusField = { key: 'status', label: 'Status', options: ['New', 'Open', 'Pending', 'Solved'] };
export const priorityField = {
  key: 'priority',
  label: 'Priority',
  options: ['Low', 'Normal', 'High', 'Urgent'],
};

export const ticketProperties = () => [
  statusField,
  priorityField,
  groupField,
  { key: 'assignee', label: 'Assignee', options: ['Unassigned', ...valuesOf(db.agents, 'name')] },
];

export const statusBadge = ({ status }) => badge(status, { New: 'warning', Open: 'info', Solved: 'success' });

export const columns = {
  id: { title: 'ID', key: 'id' },
  subject: { title: 'Subject', key: 'subject', render: ({ id, subject }) => link(`ticket/${id}`, subject) },
  company: { title: 'Company', key: 'company' },
  status: { title: 'Status', key: 'status', render: statusBadge },
  priority: { title: 'Priority', key: 'priority' },
  group: { title: 'Group', key: 'group' },
  assignee: { title: 'Assignee', key: 'assignee' },
  channel: { title: 'Channel', key: 'channel' },
  opened: { title: 'Opened', key: 'opened' },
};

export const shortColumns = [columns.id, columns.subject, columns.status, columns.assignee, columns.opened];
