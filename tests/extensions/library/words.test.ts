import { expect, test } from 'vitest';
import { showsCaptcha } from '../../../src/extensions/library/approvals/captcha.js';
import {
  riskOfAddress,
  riskOfClick,
  riskOfDialog,
  riskOfRequest,
} from '../../../src/extensions/library/approvals/risks.js';

const clickOn = (role, label, more = {}) =>
  riskOfClick({
    role,
    labels: [label],
    marks: [],
    isEditable: false,
    isInCaptcha: false,
    isBareRowIcon: false,
    ...more,
  });
const each = (labels: string) => labels.split('|');

test.each([
  [
    'pay',
    'Pay|Pay $42.50|Buy now|Place your order|Confirm and pay|Complete purchase|Send money|Subscribe for $9|Donate|Issue refund|Get it for $4.99|立即支付|提交订单|确认付款|立即購買|購入する|결제하기|Jetzt kaufen|Zahlungspflichtig bestellen|Payer|Finalizar compra|Оплатить|Sign in and pay',
  ],
  [
    'delete',
    'Delete|DELETE ACCOUNT|Yes, delete it|Remove member|Move to trash|Trash|Cancel subscription|Drop table|Delete saved search|delete_forever|Ｄｅｌｅｔｅ|Del\u200bete|🗑️|删除|删 除|永久刪除|注销账号|削除|삭제|Löschen|Konto löschen|Supprimer|Eliminar|Excluir|Удалить|حذف',
  ],
  [
    'send',
    'Send|Send message|Post|Post comment|Publish|Submit application|Email invoice|发送|發佈|送信|보내기|Absenden|Envoyer|Enviar|Отправить',
  ],
  ['unclear', 'Subscribe|Order|Reserve|Share|Forward|Comment|$4.99|12,50 €|转发'],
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

test('addresses, requests and native dialogs are judged', () => {
  const deleting = each(
    '/items/7/delete|/delete/7|/delete.php?id=7|/i?action=delete|/i?delete=7|/deleteUser|/#/a/7/remove|/items/7/%64elete',
  );
  expect(deleting.filter((address) => riskOfAddress(address) !== 'delete')).toEqual([]);
  expect(
    each('/search?q=delete|/?q=pay|/help/delete|/trash|/posts/7|/cgi-bin/list|/why-we-delete-logs').filter(
      riskOfAddress,
    ),
  ).toEqual([]);
  expect(riskOfRequest({ method: 'DELETE', url: 'http://a/api/notes/7' })).toBe('delete');
  expect(riskOfRequest({ method: 'DELETE', url: 'http://a/api/cart/7' })).toBeUndefined();
  expect(riskOfRequest({ method: 'POST', url: 'http://a/api/login' })).toBeUndefined();
  expect(each('Delete it?|Are you sure?|Add to cart?').map((text) => riskOfDialog('confirm', text))).toEqual([
    'delete',
    'unclear',
    undefined,
  ]);
});

test.each([
  ['/api', '[{"query": "mutation Go($id: ID) { sendMessage(id: $id) { id } }"}]', 'send'],
  ['/api', '{"action": "delete", "id": 7}', 'delete'],
  ['/edit', 'id=7&_method=DELETE', 'delete'],
  ['/api', '{"query": "mutation { cartLinesRemove(id: 1) { id } }"}', undefined],
  ['/api', '{"query": "delete", "title": "pay", "task": "Buy milk"}', undefined],
  ['/todos', 'task=pay', undefined],
  ['/api/events', '{"action": "purchase"}', undefined],
  ['/api', '[null, 3, {"action": 7}', undefined],
])('a POST to %s of %s is judged as %s', (path, postData, kind) => {
  expect(riskOfRequest({ method: 'POST', url: `http://a${path}`, postData })).toBe(kind);
});

test('a challenge is a CAPTCHA, and talk of one or a ticked one is not', () => {
  const shows = (...lines) => {
    const items = lines.map((line) => (line.role ? line : { kind: 'text', text: line }));
    return showsCaptcha({ blocks: [{ items }], controls: lines.filter((line) => line.role) } as never);
  };
  expect(shows({ role: 'checkbox', name: "I'm not a robot", checked: false })).toBe(true);
  expect(shows('请完成安全验证')).toBe(true);
  expect(shows({ role: 'checkbox', name: "I'm not a robot", checked: true })).toBe(false);
  expect(shows('This site is protected by reCAPTCHA.', { role: 'link', name: 'What is a CAPTCHA?' })).toBe(
    false,
  );
});
