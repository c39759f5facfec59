import plus from '/icons/plus.js';
import { db, notify, save, valuesOf } from '/shared/admin/app.js';
import { dialogFilters } from '/shared/admin/filter-bars.js';
import { openDialog } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import { badge } from '/shared/admin/widgets.js';

const supplierField = () => ({ key: 'supplier', label: 'Supplier', options: valuesOf(db.suppliers, 'name') });
const productWith = (sku) => db.products.find((product) => product.sku === sku.toUpperCase());

function newPurchase() {
  openDialog({
    title: 'New purchase order',
    fields: [
      supplierField(),
      { key: 'sku', label: 'SKU' },
      { key: 'quantity', label: 'Quantity', type: 'number' },
      {
        key: 'depot',
        label: 'Deliver to',
        options: ['Main warehouse', 'North depot', 'South depot', 'Outlet store'],
        value: 'Main warehouse',
      },
    ],
    confirm: 'Place order',
    validate: ({ sku }) => !productWith(sku) && `No product has the SKU ${sku}.`,
    async submit(values) {
      await save({ insert: 'purchases', values: { ...values, sku: productWith(values.sku).sku } });
      notify('Purchase order placed.');
    },
  });
}

export function purchaseList(screen) {
  listScreen(screen, {
    title: 'Purchase orders',
    actions: [{ label: 'New purchase', icon: plus, primary: true, run: newPurchase }],
    filterBar: dialogFilters,
    searchLabel: 'Search purchases',
    filters: [
      supplierField(),
      { key: 'status', label: 'Status', options: ['Sent', 'Confirmed', 'Delivered'] },
    ],
    rows: db.purchases.map((purchase) => ({ ...purchase, name: productWith(purchase.sku).name })),
    columns: [
      { title: 'Number', key: 'id' },
      { title: 'Supplier', key: 'supplier' },
      { title: 'SKU', key: 'sku' },
      { title: 'Item', key: 'name' },
      { title: 'Qty', key: 'quantity', number: true },
      { title: 'Deliver to', key: 'depot' },
      {
        title: 'Status',
        key: 'status',
        render: ({ status }) => badge(status, { Confirmed: 'info', Delivered: 'success' }),
      },
      { title: 'Raised', key: 'raised' },
      { title: 'Due', key: 'due' },
    ],
  });
}

export function supplierList(screen) {
  listScreen(screen, {
    title: 'Suppliers',
    filterBar: dialogFilters,
    searchLabel: 'Search suppliers',
    rows: db.suppliers,
    columns: [
      { title: 'Name', key: 'name' },
      { title: 'Contact', key: 'contact' },
      { title: 'Email', key: 'email' },
      { title: 'City', key: 'city' },
      { title: 'Terms', key: 'terms' },
      { title: 'Lead days', key: 'leadDays', number: true },
      { title: 'Minimum order', key: 'minimum', number: true },
      { title: 'Pallet size', key: 'pallet', number: true },
    ],
  });
}
