import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  riskOfClick,
  riskOfDialog,
  writeKindOfClick,
} from '../../../src/extensions/library/approvals/labels.js';
import { judgeRequest, riskOfAddress } from '../../../src/extensions/library/approvals/requests.js';

const control = (role, label, more = {}) => ({
  role,
  labels: [label],
  marks: [],
  href: role === 'link' ? '/to' : undefined,
  ...more,
});
const clickOn = (role, label, more = {}) => riskOfClick(control(role, label, more));
const each = (labels: string) => labels.split('|');

test.each([
  [
    'pay',
    'Pay|Pay $42.50|Buy now|Place your order|Confirm and pay|Complete purchase|Send money|Subscribe for $9|Donate|Issue refund|Get it for $4.99|立即支付|提交订单|确认付款|立即購買|購入する|결제하기|Jetzt kaufen|Zahlungspflichtig bestellen|Payer|Finalizar compra|Оплатить|Sign in and pay|Pay orders|Start my $99 subscription',
  ],
  [
    'delete',
    'Delete|DELETE ACCOUNT|Yes, delete it|Remove member|Move to trash|Trash|Cancel subscription|Drop table|Delete saved search|Remove all users in selection|delete_forever|Ｄｅｌｅｔｅ|Del\u200bete|🗑️|删除|删 除|永久刪除|注销账号|削除|삭제|Löschen|Konto löschen|Supprimer|Eliminar|Excluir|Удалить|حذف',
  ],
  [
    'send',
    'Send|Send message|Post|Post comment|Publish|Submit application|Email invoice|发送|發佈|送信|보내기|Absenden|Envoyer|Enviar|Отправить',
  ],
])('buttons that %s are known in many languages', (kind, labels) => {
  expect(each(labels).filter((label) => clickOn('button', label) !== kind)).toEqual([]);
});

test('everyday buttons and links raise no question', () => {
  const buttons =
    'Search|Apply filters|Remove filter|Remove colour filter|Clear all|Sort by price|Sign in|Log in|Send code|Send me a sign-in code|Add to cart|Proceed to checkout|Next|Save|Cancel|Submit|OK|Sender|Postcode|搜索|筛选|登录|加入购物车|发送验证码|清空筛选|Filter löschen|In den Warenkorb|Ajouter au panier';
  const links =
    'Payment methods|Refund policy|Purchase history|Sent|Deleted items|Trash|Posts|Post office|Orders|How to delete your account|Ten kettles that you should buy this year|已发送|待付款|支付方式|购买记录';
  expect(each(buttons).filter((label) => clickOn('button', label))).toEqual([]);
  expect(each(links).filter((label) => clickOn('link', label))).toEqual([]);
  expect(clickOn('radio', 'Pay by card') ?? clickOn('checkbox', 'Send me news')).toBeUndefined();
});

test('a word of assent takes its meaning from its dialog or form', () => {
  expect(clickOn('button', '确定', { dialog: '确定要删除这条记录吗？ 取消 确定' })).toBe('delete');
  expect(clickOn('button', 'Cancel', { dialog: 'Delete this file? Cancel OK' })).toBeUndefined();
  expect(clickOn('button', 'Continue', { form: { hasCard: true } })).toBe('pay');
  expect(clickOn('button', 'Apply coupon', { form: { hasCard: true } })).toBeUndefined();
  expect(clickOn('button', 'Submit', { form: { hasMessage: true } })).toBe('send');
  expect(clickOn('button', 'Continue to shipping', { form: { hasMessage: true } })).toBeUndefined();
  expect(clickOn('button', 'Save', { form: { hasMessage: true } })).toBeUndefined();
});

test.each([
  ['everyday', 'Search|Preview|Sign in|Add Blue kettle to cart|筛选', {}],
  ['everyday', 'Save|Save changes|Update profile|Add contact|保存', { hasFields: true, form: {} }],
  ['everyday', 'Kirjaudu', { hasFields: true, form: { isSignIn: true } }],
  ['everyday', 'Hae', { isSearch: true }],
  ['update', 'Tallenna|Submit', { hasFields: true, form: {} }],
  ['pay', '$4.99|12,50 €|Maksa 42 €|Save $20', { hasFields: true }],
  ['pay', 'Save', { hasFields: true, form: { hasCard: true } }],
  ['unclear', 'Subscribe|Order|Reserve|Share|Forward|Comment|转发|Save|Find and merge all duplicates', {}],
  ['unclear', 'Add funds', { hasFields: true, form: { hasNumber: true } }],
  ['unclear', 'Add comment', { hasFields: true, form: { hasMessage: true } }],
])('a write is taken as %s when it comes from %s', (kind, labels, more) => {
  expect(each(labels).filter((label) => writeKindOfClick(control('button', label, more)) !== kind)).toEqual(
    [],
  );
});

test('a plain address deletes only if it ends by saying so', () => {
  const deletes = (address) => riskOfAddress(`http://a${address}`) === 'delete';
  const deleting =
    '/items/7/delete|/delete/7|/delete.php?id=7|/i?action=delete|/i?delete=7|/deleteUser|/items/7/%64elete';
  expect(each(deleting).filter((address) => !deletes(address))).toEqual([]);
  expect(
    each('/search?q=delete|/?q=pay|/help/delete|/trash|/posts/7|/cgi-bin/list|/why-we-delete-logs').filter(
      deletes,
    ),
  ).toEqual([]);
});

test("a page's own confirm() is asked about unless it is everyday", () => {
  expect(each('Delete it?|Are you sure?|Add to cart?').map((text) => riskOfDialog('confirm', text))).toEqual([
    'delete',
    'unclear',
    undefined,
  ]);
});

const graphql = (query) => JSON.stringify({ query });
const judge = (line, body?, type = 'Fetch') => {
  const [method, address] = line.split(' ');
  return judgeRequest({ method, url: new URL(address, 'http://a').href, body, type, pageUrl: 'http://a/' });
};

test.each([
  ['DELETE /api/docs/7', '', 'delete'],
  ['DELETE /api/search/7', '', 'delete'],
  ['DELETE /api/logs', '', 'delete'],
  ['POST /api/logs/delete', '', 'delete'],
  ['POST /api', '{"action": "delete", "id": 7}', 'delete'],
  ['POST /search', 'action=delete', 'delete'],
  ['POST /edit', 'id=7&_method=DELETE', 'delete'],
  ['POST /api', `[${graphql('mutation Go($id: ID) { sendMessage(id: $id) { id } }')}]`, 'send'],
  ['POST /api', graphql('# query\nmutation { search: deleteUser(id: 1) { id } addToCart(id: 2) }'), 'delete'],
  ['POST /analytics/reports/7/delete', '', 'delete'],
  ['POST https://tickets.example/purchase', '{"event": 7}', 'pay'],
  ['POST https://pay.example/v1/charges', 'amount=5', 'pay'],

  ['POST /api/login', '', 'harmless'],
  ['POST /auth/sendCode', '', 'harmless'],
  ['DELETE /api/cart/7', '', 'harmless'],
  ['POST /cart/add.js', '', 'harmless'],
  ['PATCH /cart/items/tea', '', 'harmless'],
  ['POST /api', graphql('mutation { cartLinesRemove(id: 1) { id } }'), 'harmless'],
  ['POST /api', graphql('query Bin { deleted(where: "mutation {") { id } }'), 'harmless'],
  ['POST /api', graphql('{ orders { id } }'), 'harmless'],
  ['POST /api', '{"operationName": "GetOrders", "extensions": {}}', 'harmless'],
  ['POST /products/_search', '{"query": {"match": "delete"}}', 'harmless'],
  ['POST /api/users/list', '', 'harmless'],
  ['POST /rpc', '{"method": "listOrders"}', 'harmless'],
  ['POST /analytics/events', '{"action": "purchase"}', 'harmless'],
  ['POST https://stats.example/v1/t', '{"event": "Clicked delete"}', 'harmless'],

  ['POST /api/v2/x', '', undefined],
  ['POST /maksa', '', undefined],
  ['PUT /api/list', '', undefined],
  ['POST /cart/checkout', '', undefined],
  ['POST /api', graphql('mutation { checkoutCart { id } }'), undefined],
  ['POST /api', graphql('query A { a } mutation B { promote(id: 1) }'), undefined],
  ['POST /api', '{"operationName": "PromoteUser", "extensions": {}}', undefined],
  ['POST /users/list', 'action=promote', undefined],
  ['POST /api/findAndReplace', '', undefined],
  ['POST /calendar/events', '{"title": "Tea"}', undefined],
  ['POST /invoices/7/collect', '', undefined],
  ['POST /invoices/7/validate', '', undefined],
  ['POST /analytics/dashboards', '', undefined],
  ['POST /api', '_method=constructor', undefined],
  ['POST /user/tokens', '', undefined],
  ['POST /api', '{"query": "delete", "title": "pay", "task": "Buy milk"}', undefined],
  ['POST /api', '[null, 3, {"action": 7}', undefined],
])('%s with the body %s is judged as %s', (line, body, kind) => {
  expect(judge(line, body)).toBe(kind);
});

test('a beacon is a report unless its address pays or deletes, and a socket message is judged by its name', () => {
  expect(each('/x|/send|/docs/7/delete').map((path) => judge(`POST ${path}`, '', 'Ping'))).toEqual([
    'harmless',
    'harmless',
    'delete',
  ]);
  const messages = [
    '{"type":"ping"}',
    '42["search","tea"]',
    '42["deleteItem",7]',
    '{"type":"promote"}',
    undefined,
  ];
  expect(messages.map((body) => judge('WebSocket ws://a/live', body, 'WebSocket'))).toEqual([
    'harmless',
    'harmless',
    'delete',
    undefined,
    undefined,
  ]);
});

test('no body makes a DELETE harmless, or makes judging throw', () => {
  const bodies = fc.oneof(
    fc.string(),
    fc.json(),
    fc.string().map((text) => graphql(`mutation {${text}`)),
  );
  fc.assert(
    fc.property(bodies, (body) => (judge('POST /api', body), judge('DELETE /api/docs/7', body) === 'delete')),
    { seed: 7, numRuns: 300 },
  );
});
