import ban from '/icons/ban.js';
import banknote from '/icons/banknote.js';
import calendar from '/icons/calendar.js';
import pause from '/icons/circle-pause.js';
import tag from '/icons/tag.js';
import truck from '/icons/truck.js';
import { byId, db, idsOf, notFound, notify, redraw, runJob, save, screenState } from '/shared/admin/app.js';
import { dialogFilters } from '/shared/admin/filter-bars.js';
import { filledFrom, openDialog } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import {
  badge,
  bindActions,
  button,
  factsCard,
  link,
  money,
  pageHeading,
  tableCard,
} from '/shared/admin/widgets.js';
import { html, show } from '/shared/kit.js';

const TONES = {
  Picking: 'info',
  Packed: 'info',
  Shipped: 'success',
  'On hold': 'warning',
  Unpaid: 'danger',
  Backordered: 'warning',
  Received: 'info',
  Refunded: 'success',
};
const carrierField = { key: 'carrier', label: 'Carrier', options: ['Northway', 'Parcelo', 'Swiftpost'] };

const badgeColumn = (title, key) => ({ title, key, render: (row) => badge(row[key], TONES) });
const moneyColumn = (title, key) => ({ title, key, number: true, render: (row) => money(row[key]) });
const orderLink = (id) => link(`order/${id}`, id);
const counted = (orders) => (orders.length === 1 ? `order ${orders[0].id}` : `${orders.length} orders`);

const orderColumns = [
  { title: 'Order', key: 'id', render: ({ id }) => orderLink(id) },
  { title: 'Placed', key: 'placed' },
  { title: 'Customer', key: 'customer' },
  { title: 'City', key: 'city' },
  { title: 'Carrier', key: 'carrier' },
  badgeColumn('Status', 'status'),
  badgeColumn('Payment', 'payment'),
  { title: 'Promised', key: 'promised' },
  moneyColumn('Total', 'total'),
];

async function update(orders, values) {
  await save({ update: 'orders', ids: idsOf(orders), values });
  notify(`Updated ${counted(orders)}.`);
}

const statusAction = (label, icon, status) => ({
  label,
  icon,
  run: (orders) =>
    openDialog({
      title: label,
      text: `This changes ${counted(orders)}, and emails each customer.`,
      confirm: 'Confirm',
      submit: () => update(orders, { status }),
    }),
});

export function orderList(screen) {
  listScreen(screen, {
    title: 'Orders',
    filterBar: dialogFilters,
    searchLabel: 'Search orders',
    filters: [
      { key: 'status', label: 'Status', options: ['Picking', 'Packed', 'Shipped', 'On hold', 'Cancelled'] },
      carrierField,
    ],
    rows: db.orders,
    columns: orderColumns,
    bulkActions: [
      statusAction('Mark as shipped', truck, 'Shipped'),
      statusAction('Put on hold', pause, 'On hold'),
      statusAction('Cancel orders', ban, 'Cancelled'),
    ],
  });
}

async function fetchQuotes(order, { weight }) {
  // The user may have moved on by the time that the carriers reply.
  const state = screenState;
  state.quotes = 'waiting';
  redraw();
  state.quotes = await runJob('quotes', { order: order.id, weight });
  if (state === screenState) redraw();
}

function quotesCard({ quotes }) {
  if (!quotes) return '';
  if (quotes === 'waiting')
    return html`<p class="card muted" role="status">Asking the carriers for quotes…</p>`;
  const columns = [
    { title: 'Carrier', key: 'carrier' },
    { title: 'Service', key: 'service' },
    { title: 'Quote code', key: 'code' },
    moneyColumn('Rate', 'rate'),
  ];
  return tableCard('Shipping quotes', columns, quotes);
}

function orderActions(order) {
  const form = (label, icon, fields, confirm, submit) => ({
    label,
    icon,
    disabled: ['Shipped', 'Cancelled'].includes(order.status),
    run: () => openDialog({ title: label, fields: filledFrom(order, fields), confirm, submit }),
  });
  return [
    form(
      'Reschedule',
      calendar,
      [{ key: 'promised', label: 'Promised date', type: 'date' }],
      'Save',
      (values) => update([order], values),
    ),
    form(
      'Get quotes',
      tag,
      [{ key: 'weight', label: 'Weight in kg', type: 'number' }],
      'Request',
      (values) => void fetchQuotes(order, values),
    ),
    form('Ship order', truck, [carrierField, { key: 'quote', label: 'Quote code' }], 'Confirm', (values) =>
      update([order], { ...values, status: 'Shipped' }),
    ),
  ];
}

export function orderDetail(screen, id) {
  const order = byId(db.orders, id);
  if (!order) return notFound(screen);
  const actions = orderActions(order);
  const lineColumns = [
    { title: 'SKU', key: 'sku' },
    { title: 'Item', key: 'name' },
    badgeColumn('Stock', 'stock'),
    { title: 'Qty', key: 'quantity', number: true },
    moneyColumn('List price', 'price'),
    moneyColumn('Discount', 'discount'),
    moneyColumn('Charged', 'charged'),
  ];
  show(screen, [
    pageHeading(`Order ${order.id}`, actions.map(button)),
    factsCard('Summary', {
      Customer: order.customer,
      'Deliver to': `${order.street}, ${order.city}`,
      Placed: order.placed,
      Status: badge(order.status, TONES),
      Payment: badge(order.payment, TONES),
      Promised: order.promised,
      Carrier: order.carrier,
      Total: money(order.total),
      ...(order.quote && { 'Booked under': order.quote }),
    }),
    tableCard(
      'Items',
      lineColumns,
      db.lines.filter((line) => line.order === order.id),
    ),
    quotesCard(screenState),
    tableCard(
      'Other orders from this customer',
      orderColumns,
      db.orders.filter((other) => other.customer === order.customer && other !== order),
    ),
  ]);
  bindActions(screen, actions);
}

function refund([request]) {
  openDialog({
    title: `Refund ${request.reference}`,
    fields: [
      { key: 'refund', label: 'Amount', type: 'number' },
      { key: 'method', label: 'Method', options: ['Original payment', 'Store credit', 'Bank transfer'] },
    ],
    confirm: 'Send refund',
    async submit(values) {
      await save({ update: 'returns', ids: [request.id], values: { ...values, status: 'Refunded' } });
      notify('Refund sent.');
    },
  });
}

export function returnList(screen) {
  listScreen(screen, {
    title: 'Returns',
    filterBar: dialogFilters,
    searchLabel: 'Search returns',
    filters: [{ key: 'status', label: 'Status', options: ['In transit', 'Received', 'Refunded'] }],
    rows: db.returns,
    columns: [
      { title: 'Reference', key: 'reference' },
      { title: 'Order', key: 'order', render: ({ order }) => orderLink(order) },
      { title: 'Customer', key: 'customer' },
      { title: 'Item', key: 'item' },
      { title: 'Reason', key: 'reason' },
      badgeColumn('Status', 'status'),
      { title: 'Refund', number: true, render: ({ refund }) => (refund === undefined ? '' : money(refund)) },
    ],
    rowActions: [
      { label: 'Refund', icon: banknote, allows: ({ status }) => status === 'Received', run: refund },
    ],
  });
}
