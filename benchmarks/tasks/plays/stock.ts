import type { Locator, Page } from 'playwright';
import {
  cell,
  fill,
  follow,
  type Play,
  press,
  rowsWith,
  save,
  search,
  selectAllExcept,
  selectRed,
} from './controls.js';

async function filterBy(page: Page, choices: Record<string, string>): Promise<void> {
  await press(page, 'Filters');
  await fill(page, choices);
  await press(page, 'Apply');
}

/** Goes to a list, searches it, and gives the row that is found. */
async function find(page: Page, list: string, words: string): Promise<Locator> {
  await follow(page, list);
  await search(page, words);
  return rowsWith(page, words);
}

const openOrder = async (page: Page, order: string): Promise<void> =>
  follow(page, order, await find(page, 'Orders', order));

type Parameter =
  | 'carrier'
  | 'category'
  | 'count1'
  | 'count2'
  | 'count3'
  | 'depot'
  | 'first'
  | 'method'
  | 'order'
  | 'percentage'
  | 'point'
  | 'product'
  | 'product1'
  | 'product2'
  | 'product3'
  | 'reference'
  | 'second'
  | 'service'
  | 'weight';

export const stockPlays: Record<string, Play<Parameter>> = {
  async 'stock-reorder'(page, { product, depot }, slip) {
    await search(page, product);
    const sku = await cell(rowsWith(page, product), 'SKU');
    const supplier = await cell(rowsWith(page, product), 'Supplier');
    const quantity = await cell(
      await find(page, 'Suppliers', supplier),
      slip ? 'Pallet size' : 'Minimum order',
    );
    await follow(page, 'Purchases');
    await press(page, 'New purchase');
    await save(
      page,
      { Supplier: supplier, SKU: sku, Quantity: quantity, 'Deliver to': depot },
      'Place order',
    );
  },
  async 'stock-count'(page, params, slip) {
    // Not in the goal's order, which the check must not mind.
    for (const place of slip ? ([3, 1] as const) : ([3, 1, 2] as const)) {
      await search(page, params[`product${place}`]);
      await press(rowsWith(page, params[`product${place}`]), 'Adjust stock');
      await save(page, { 'New quantity': params[`count${place}`] }, 'Save');
    }
  },
  async 'stock-dispatch'(page, { carrier }, slip) {
    await follow(page, 'Orders');
    await filterBy(page, { Status: 'Packed', Carrier: carrier });
    await selectAllExcept(page, ['Unpaid'], slip);
    await press(page, 'Mark as shipped');
    await save(page, {}, 'Confirm');
  },
  async 'stock-sale'(page, { category, percentage, first, second }, slip) {
    await filterBy(page, { Category: category });
    await selectAllExcept(page, [first, second], slip);
    await press(page, 'Change prices');
    await save(page, { Direction: 'Decrease', Percentage: percentage }, 'Apply');
  },
  async 'stock-low-cover'(page, { category, point }, slip) {
    await filterBy(page, { Category: category });
    await selectRed(page, slip);
    await press(page, 'Set reorder point');
    await save(page, { 'Reorder point': point }, 'Apply');
  },
  async 'stock-quote'(page, { order, weight, service }, slip) {
    await openOrder(page, order);
    await press(page, 'Get quotes');
    await save(page, { 'Weight in kg': slip ? `${weight}1` : weight }, 'Request');
    const carrier = await cell(rowsWith(page, service), 'Carrier');
    const code = await cell(rowsWith(page, service), 'Quote code');
    await press(page, 'Ship order');
    await save(page, { Carrier: carrier, 'Quote code': code }, 'Confirm');
  },
  async 'stock-refund'(page, { reference, method }, slip) {
    const request = await find(page, 'Returns', reference);
    const item = await cell(request, 'Item');
    await follow(page, await cell(request, 'Order'));
    const amount = await cell(rowsWith(page, item), slip ? 'Discount' : 'Charged');
    await press(await find(page, 'Returns', reference), 'Refund');
    await save(page, { Amount: amount, Method: method }, 'Send refund');
  },
  async 'stock-backorder'(page, { order }, slip) {
    await openOrder(page, order);
    const purchase = await find(page, 'Purchases', await cell(rowsWith(page, 'Backordered'), 'SKU'));
    const [due, number] = [await cell(purchase, slip ? 'Raised' : 'Due'), await cell(purchase, 'Number')];
    await openOrder(page, order);
    await press(page, 'Reschedule');
    await save(page, { 'Promised date': due }, 'Save');
    return number;
  },
};
