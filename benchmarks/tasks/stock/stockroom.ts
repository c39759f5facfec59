// The records of the stock and orders app in test_pages/stockroom, and the steps that its tasks share.
import type { Solution } from '../../../src/mock/solution.js';
import type { Random } from '../../../src/tasks/index.js';
import { sum } from '../../../src/base/values.js';
import type { Database, RowWith } from '../database.js';
import { capitalised, CITIES, companies, people, WORDS } from '../made-up.js';
import { daysAgo, serialNumbers, toCents, TODAY } from '../records.js';

const CATALOGUE = {
  Kitchen:
    'Steel kettle, Bread knife, Mixing bowl, Coffee grinder, Frying pan, Salad spinner, Rolling pin, Spice rack, Tea strainer, Baking tray',
  Garden:
    'Watering can, Hose reel, Pruning shears, Seed tray, Bird feeder, Leaf rake, Plant stand, Compost bin, Hand trowel, Rain gauge',
  Bathroom:
    'Bath mat, Soap dish, Towel rail, Shower caddy, Wall mirror, Laundry bag, Robe hook, Nail brush, Cotton towel, Pedal bin',
  Lighting:
    'Desk lamp, Floor lamp, Paper shade, String lights, Wall sconce, Night light, Storm lantern, Dimmer switch, Ceiling rose, Spot bulb',
};
export const CATEGORIES = Object.keys(CATALOGUE);
export const CARRIERS = ['Northway', 'Parcelo', 'Swiftpost'];
export const ORDER_STATUSES = ['Picking', 'Packed', 'Shipped', 'On hold'];
export const DEPOTS = ['Main warehouse', 'North depot', 'South depot', 'Outlet store'];
export const SERVICES = ['Economy', 'Standard', 'Express', 'Overnight', 'Saturday'];

type Supplier = RowWith<'name', 'minimum' | 'pallet'>;
export type Product = RowWith<'sku' | 'name' | 'category' | 'supplier', 'onHand' | 'coverDays' | 'price'>;
type Order = RowWith<'customer' | 'carrier' | 'status' | 'payment' | 'promised', 'total'>;
type OrderLine = RowWith<'sku' | 'name' | 'stock', 'order' | 'charged'>;
type Purchase = RowWith<'sku' | 'status' | 'due'>;
type Return = RowWith<'reference' | 'item' | 'status', 'order'>;

export interface Stockroom extends Database {
  tables: Database['tables'] & {
    suppliers: Supplier[];
    products: Product[];
    orders: Order[];
    lines: OrderLine[];
    purchases: Purchase[];
    returns: Return[];
  };
  /** The carriers' offers for a parcel. Their codes differ with the order and the weight. */
  quotes: (
    order: number,
    weight: number,
  ) => { service: string; carrier: string; code: string; rate: number }[];
}

function makeSuppliers(random: Random): Supplier[] {
  const contacts = people(random, 12);
  const minimums = random.sample(
    [24, 36, 48, 60, 72, 80, 96, 120, 144, 150, 180, 200, 240, 250],
    contacts.length,
  );
  return companies(random, contacts.length).map((name, index) => ({
    id: index + 1,
    name,
    contact: contacts[index]!,
    email: `orders@${name.split(' ')[0]!.toLowerCase()}.example`,
    city: random.pick(CITIES),
    terms: random.pick(['Net 30', 'Net 45', 'Net 60', 'Prepaid']),
    leadDays: random.int(5, 40),
    minimum: minimums[index]!,
    pallet: random.int(30, 90) * 10,
  }));
}

function makeProducts(random: Random, suppliers: Supplier[]): Product[] {
  const items = Object.entries(CATALOGUE).flatMap(([category, names]) =>
    names.split(', ').map((name) => ({ name, category })),
  );
  const numbers = serialNumbers(random, 3000, items.length);
  return random.shuffle(items).map((item, index) => ({
    id: index + 1,
    sku: `HF-${numbers[index]}`,
    ...item,
    supplier: random.pick(suppliers).name,
    bin: `${random.pick([...'ACEK'])}${random.int(21, 48)}`,
    onHand: random.int(22, 480),
    reorderPoint: random.int(2, 6) * 10,
    coverDays: random.int(10, 75),
    price: random.int(6, 89) + random.pick([0, 0.5]),
    status: 'Active',
  }));
}

function makeOrders(random: Random, products: Product[]): { orders: Order[]; lines: OrderLine[] } {
  const customers = people(random, 9).map((customer) => ({
    customer,
    street: `${random.int(2, 180)} ${capitalised(random.pick(WORDS))} Road`,
    city: random.pick(CITIES),
  }));
  const lines: OrderLine[] = [];
  const orders = serialNumbers(random, 73_000, 36)
    .reverse()
    .map((id, index) => {
      const own = random.sample(products, random.int(3, 5)).map(({ sku, name, price }, place) => {
        const quantity = random.int(1, 3);
        const discount = toCents((price * quantity * random.int(4, 22)) / 100);
        const charged = toCents(price * quantity - discount);
        return {
          id: lines.length + place + 1,
          order: id,
          sku,
          name,
          stock: 'Reserved',
          quantity,
          price,
          discount,
          charged,
        };
      });
      lines.push(...own);
      return {
        id,
        ...random.pick(customers),
        placed: daysAgo(Math.floor(index / 4)),
        promised: daysAgo(Math.floor(index / 4) - 10),
        carrier: random.pick(CARRIERS),
        status: random.pick(ORDER_STATUSES),
        payment: random.pick(['Settled', 'Settled', 'Settled', 'Settled', 'Unpaid']),
        total: toCents(sum(own, ({ charged }) => charged)),
      };
    });
  return { orders, lines };
}

function makePurchases(random: Random, products: Product[]): Purchase[] {
  const ids = serialNumbers(random, 8200, 24).reverse();
  return random.sample(products, ids.length).map(({ sku, supplier }, index) => ({
    id: ids[index]!,
    supplier,
    sku,
    quantity: random.int(25, 60) * 10,
    depot: random.pick(DEPOTS),
    status: index < 3 ? 'Sent' : index < 20 ? 'Confirmed' : 'Delivered',
    raised: daysAgo(index + 1),
    due: daysAgo(index < 20 ? -random.int(16, 33) : random.int(1, 6)),
  }));
}

function makeReturns(random: Random, orders: Order[], lines: OrderLine[]): Return[] {
  const numbers = serialNumbers(random, 5200, 20).reverse();
  return random.sample(orders, numbers.length).map(({ id, customer }, index) => ({
    id: index + 1,
    reference: `RMA-${numbers[index]}`,
    order: id,
    customer,
    item: random.pick(lines.filter(({ order }) => order === id)).name,
    reason: random.pick(['Arrived broken', 'Not as described', 'Changed mind', 'Wrong size']),
    status: random.pick(['In transit', 'Received']),
  }));
}

export function makeStockroom(random: Random): Stockroom {
  const suppliers = makeSuppliers(random);
  const products = makeProducts(random, suppliers);
  const { orders, lines } = makeOrders(random, products);
  const movements = random.sample(products, 16).map(({ sku }, index) => ({
    id: 16 - index,
    date: daysAgo(index + 1),
    sku,
    change: -random.int(1, 12),
    reason: random.pick(['Cycle count', 'Damaged']),
  }));
  const offers = SERVICES.map((service) => ({
    service,
    carrier: random.pick(CARRIERS),
    salt: random.int(1, 70_000),
  }));
  const quotes: Stockroom['quotes'] = (order, weight) =>
    offers.map(({ service, carrier, salt }, index) => ({
      service,
      carrier,
      code: `R-${20_000 + ((salt + order * 31 + Math.round(weight * 1010)) % 79_000)}`,
      rate: toCents(4.2 + index * 2.65 + weight * 0.8),
    }));
  return {
    tables: {
      suppliers,
      products,
      movements,
      orders,
      lines,
      purchases: makePurchases(random, products),
      returns: makeReturns(random, orders, lines),
    },
    defaults: { movements: { date: TODAY }, purchases: { status: 'Sent', raised: TODAY, due: '' } },
    jobs: { quotes: ({ order, weight }) => quotes(Number(order), Number(weight)) },
    quotes,
  };
}

/** What every task of this app has in common. */
export const STOCKROOM = { category: 'stock', pages: 'stockroom' };

/** Opens the dialog of filters, and chooses a value for each label. */
export const filterBy = (choices: Record<string, string>): Solution => [
  { click: { text: 'Filters' } },
  ...Object.entries(choices).map(([label, value]) => ({ select: value, in: { text: label } })),
  { click: { text: 'Apply' } },
];

export const openOrder = (order: string): Solution => [
  { click: { text: 'Orders' } },
  { type: order, into: { text: 'Search orders' } },
  { click: { text: order } },
];
