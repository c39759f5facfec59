import archive from '/icons/archive.js';
import bell from '/icons/bell.js';
import diff from '/icons/diff.js';
import pencil from '/icons/pencil.js';
import percent from '/icons/percent.js';
import { db, idsOf, notify, save, valuesOf } from '/shared/admin/app.js';
import { dialogFilters } from '/shared/admin/filter-bars.js';
import { filledFrom, openDialog } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import { meter, money } from '/shared/admin/widgets.js';

const reasonField = {
  key: 'reason',
  label: 'Reason',
  options: ['Cycle count', 'Damaged', 'Found', 'Stolen'],
};
const reorderField = { key: 'reorderPoint', label: 'Reorder point', type: 'number' };

const counted = (products) => (products.length === 1 ? products[0].name : `${products.length} products`);

/** How long the stock will last at the current rate of sales. */
function cover({ coverDays }) {
  const level = coverDays < 14 ? 'critical' : coverDays < 28 ? 'warning' : 'good';
  return meter(level, Math.min(100, Math.round(coverDays / 0.6)));
}

async function update(products, values) {
  await save({ update: 'products', ids: idsOf(products), values });
  notify(`Updated ${counted(products)}.`);
}

function editProduct([product]) {
  openDialog({
    title: product.name,
    fields: filledFrom(product, [
      { key: 'bin', label: 'Bin' },
      { key: 'price', label: 'Price', type: 'number' },
      reorderField,
    ]),
    confirm: 'Save',
    submit: (values) => update([product], values),
  });
}

function adjustStock([product]) {
  openDialog({
    title: `Adjust stock: ${product.name}`,
    text: `${product.sku} in bin ${product.bin}, with ${product.onHand} on hand.`,
    fields: [
      { key: 'onHand', label: 'New quantity', type: 'number' },
      { ...reasonField, value: 'Cycle count' },
    ],
    confirm: 'Save',
    validate: ({ onHand }) =>
      !(Number.isInteger(onHand) && onHand >= 0) && 'Enter a whole number, 0 or more.',
    async submit({ onHand, reason }) {
      await save(
        { update: 'products', ids: [product.id], values: { onHand } },
        { insert: 'movements', values: { sku: product.sku, change: onHand - product.onHand, reason } },
      );
      notify('Stock adjusted.');
    },
  });
}

function changePrices(products) {
  openDialog({
    title: `Reprice ${counted(products)}`,
    fields: [
      { key: 'direction', label: 'Direction', options: ['Increase', 'Decrease'], value: 'Increase' },
      { key: 'percentage', label: 'Percentage', type: 'number' },
    ],
    validate: ({ percentage }) =>
      !(percentage > 0 && percentage < 100) && 'Enter a percentage between 0 and 100.',
    async submit({ direction, percentage }) {
      const factor = 100 + (direction === 'Increase' ? percentage : -percentage);
      await save(
        ...products.map(({ id, price }) => ({
          update: 'products',
          ids: [id],
          values: { price: Math.round(price * factor) / 100 },
        })),
      );
      notify(`Repriced ${counted(products)}.`);
    },
  });
}

const setReorderPoint = (products) =>
  openDialog({
    title: `Low stock alert for ${counted(products)}`,
    fields: [reorderField],
    submit: (values) => update(products, values),
  });

const archiveAction = {
  label: 'Archive',
  icon: archive,
  run: (products) =>
    openDialog({
      title: `Archive ${counted(products)}?`,
      text: 'Archived products leave this list and cannot be sold.',
      confirm: 'Archive',
      submit: () => update(products, { status: 'Archived' }),
    }),
};

export function productList(screen) {
  listScreen(screen, {
    title: 'Products',
    filterBar: dialogFilters,
    searchLabel: 'Search products',
    filters: [
      { key: 'category', label: 'Category', options: valuesOf(db.products, 'category') },
      { key: 'supplier', label: 'Supplier', options: valuesOf(db.suppliers, 'name') },
    ],
    rows: db.products.filter(({ status }) => status !== 'Archived'),
    columns: [
      { title: 'SKU', key: 'sku' },
      { title: 'Name', key: 'name' },
      { title: 'Category', key: 'category' },
      { title: 'Supplier', key: 'supplier' },
      { title: 'Bin', key: 'bin' },
      { title: 'On hand', key: 'onHand', number: true },
      { title: 'Reorder at', key: 'reorderPoint', number: true },
      { title: 'Cover', render: cover },
      { title: 'Price', key: 'price', number: true, render: ({ price }) => money(price) },
    ],
    bulkActions: [
      { label: 'Change prices', icon: percent, run: changePrices },
      { label: 'Set reorder point', icon: bell, run: setReorderPoint },
      archiveAction,
    ],
    rowActions: [
      { label: 'Edit product', icon: pencil, run: editProduct },
      { label: 'Adjust stock', icon: diff, run: adjustStock },
      archiveAction,
    ],
  });
}

export function movementList(screen) {
  listScreen(screen, {
    title: 'Stock movements',
    filterBar: dialogFilters,
    searchLabel: 'Search movements',
    filters: [reasonField],
    rows: db.movements,
    columns: [
      { title: 'Date', key: 'date' },
      { title: 'SKU', key: 'sku' },
      { title: 'Name', render: ({ sku }) => db.products.find((product) => product.sku === sku).name },
      { title: 'Reason', key: 'reason' },
      { title: 'Change', key: 'change', number: true },
    ],
  });
}
