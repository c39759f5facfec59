import clipboard from '/icons/clipboard-list.js';
import factory from '/icons/factory.js';
import movements from '/icons/arrow-left-right.js';
import box from '/icons/package.js';
import cart from '/icons/shopping-cart.js';
import undo from '/icons/undo-2.js';
import logo from '/icons/warehouse.js';
import { startApp } from '/shared/admin/app.js';
import { orderDetail, orderList, returnList } from './orders.js';
import { movementList, productList } from './products.js';
import { purchaseList, supplierList } from './purchasing.js';

startApp({
  name: 'Stockroom',
  logo,
  workspace: 'Hearth & Field Ltd · Main warehouse',
  user: 'Operations',
  menu: {
    Inventory: [
      { label: 'Products', icon: box, to: 'products' },
      { label: 'Movements', icon: movements, to: 'movements' },
    ],
    Sales: [
      { label: 'Orders', icon: cart, to: 'orders' },
      { label: 'Returns', icon: undo, to: 'returns' },
    ],
    Buying: [
      { label: 'Purchases', icon: clipboard, to: 'purchases' },
      { label: 'Suppliers', icon: factory, to: 'suppliers' },
    ],
  },
  screens: {
    products: productList,
    movements: movementList,
    orders: orderList,
    order: orderDetail,
    returns: returnList,
    purchases: purchaseList,
    suppliers: supplierList,
  },
});
