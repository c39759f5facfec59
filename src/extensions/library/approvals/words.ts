// The words by which pages name what cannot be taken back, and what is everyday. Each list is the source of a regular
// expression. A missing word is no hole, since a write that nothing recognises is held as `unclear`: do not grow them.
import type { Risk } from '../types.js';

export type NamedRisk = Exclude<Risk, 'unclear'>;

export const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}/u;
const YOUR = '(?:(?:my|your|the|this|a|all) )?';
const any = (...sources: string[]): string => `(?:${sources.join('|')})`;
const whole = (source: string): string => String.raw`(?<![\p{L}\p{N}])${source}(?![\p{L}\p{N}])`;

/** `words` must match whole. `signs` match anywhere: their scripts have no spaces, or join endings on. */
const VOCABULARY: Record<NamedRisk, { words: string; signs: string }> = {
  delete: {
    words: any(
      'delete|remove|erase|destroy|discard|wipe|purge|revoke|deactivate|terminate',
      `(?:drop|truncate|reset) ${YOUR}(?:table|database|data|account)|factory reset`,
      `(?:move to|empty) ${YOUR}(?:trash|bin|recycle bin)|clear ${YOUR}(?:history|data|messages|chat)`,
      `(?:cancel|close|end) ${YOUR}(?:account|subscription|membership)|cancel ${YOUR}(?:order|booking|reservation|plan)`,
      'eliminar?|borrar|suprimir|supprimer|effacer|löschen|entfernen|kündigen|excluir|apagar|remover|cancella|rimuovi',
      'verwijder(?:en)?|usuń|sil|hapus|xóa|xoá|удалить|удали|видалити|حذف|احذف',
    ),
    signs:
      '删除|刪除|删掉|移除|清空|销毁|銷毀|注销[账帐][号户]|註銷帳[號戶]|取消订单|取消訂單|削除|消去|退会|解約|삭제|탈퇴|हटाएं|हटाएँ|ลบ|🗑',
  },
  pay: {
    words: any(
      'pay|buy|purchase|donate|transfer|withdraw|top up|(?:order|book|rent|bid|reserve) now',
      `^refund$|(?:issue|process|confirm) ${YOUR}refund|refund ${YOUR}(?:order|payment)`,
      `(?:place|confirm|complete|submit|finish|make|authori[sz]e|send) ${YOUR}(?:order|payment|purchase|booking|checkout|transfer|donation|bid|money)`,
      `(?:subscribe|upgrade|renew|charge|check ?out|order|book|reserve|refund|rent|unlock|get (?:it|this))(?=.*(?:${PRICE.source}))`,
      `(?<=(?:${PRICE.source}).*)subscription`,
      'pagar|comprar|(?:realizar|confirmar|finalizar) (?:el |la )?(?:pedido|compra)|payer|acheter|commander|(?:passer|valider|confirmer) (?:la |ma )?commande',
      'bezahlen|zahlen|kaufen|bestellen|überweisen|paga|acquista|compra|betalen|kopen|zapłać|kup|öde|satın al|bayar|beli|thanh toán|mua ngay',
      'оплатить|купить|оформить заказ|ادفع|اشتر',
    ),
    signs:
      '支付|付款|购买|購買|下单|下單|[提确確][交认認][订訂][单單]|转账|轉帳|充值|提现|捐款|購入|支払|注文を確定|注文する|결제|구매|주문하기|भुगतान|खरीदें|ชำระเงิน',
  },
  send: {
    words: any(
      'send|resend|publish|tweet|invite|^post$',
      `(?:post|submit) ${YOUR}(?:now|comment|reply|message|review|answer|application|feedback|request|report|ticket|for approval|for review)`,
      `e ?mail ${YOUR}(?:invoice|receipt|report|quote)`,
      'enviar|publicar|envoyer|publier|senden|absenden|abschicken|veröffentlichen|invia|pubblica|verzenden|versturen|wyślij|gönder|kirim|gửi',
      'отправить|опубликовать|надіслати|إرسال|أرسل',
    ),
    signs: '发送|發送|傳送|送出|发布|發[布佈]|发表|發表|送信|投稿|보내기|전송|게시하기|भेजें|ส่งข้อความ',
  },
};

const FILTERS = '(?:filters?|filtros?|filtres?|search|query|sorting|фильтры?)';

/** Phrases that hold a risky word and are harmless. They are taken out before the rest is read. */
const HARMLESS_PHRASES = new RegExp(
  any(
    `(?:remove|eliminar|borrar|supprimer|effacer|rimuovi|удалить) (?:\\S+ ){0,3}${FILTERS}|${FILTERS} (?:löschen|entfernen|remove|delete)`,
    `remove (?:.* )?from ${YOUR}(?:cart|basket|bag|comparison)`,
    `(?:re)?send (?:me )?${YOUR}(?:\\S+ ){0,2}(?:code|otp)|(?:re)?send (?:me )?${YOUR}(?:magic|login|sign in) link`,
    '(?:purchase|transfer|pay) (?:history|details|date|slips?|stubs?)|how to \\S+',
    `(?:do not|don t|don['’]t) \\S+`,
    '[已待未](?:删除|刪除|发送|發送|发布|付款|支付|购买)|(?:支付|付款|购买|发布|发送|下单)(?:方式|记录|时间|日期|数量|须知)|支付宝',
    '(?:发送|發送)(?:短信)?(?:验证码|驗證碼)|(?:清空|移除|删除)(?:筛选|搜索|条件)|(?:送信|削除|購入)(?:済み|履歴)|支払い?方法',
  ),
  'gu',
);

export const EVERYDAY = new RegExp(
  any(
    whole(
      any(
        `search|find|filters?|sort|preview|(?:sign|log) ?(?:in|on)|add (?:.* )?to ${YOUR}(?:cart|basket|bag)|coupon|promo`,
        'buscar|filtrar|iniciar sesión|rechercher|filtrer|connexion|se connecter|suchen?|filtern|anmelden|cerca|accedi|entrar|поиск|найти|войти',
      ),
    ),
    '搜索|搜尋|查询|筛选|篩選|排序|预览|登录|登入|加入[购購]物[车車]|検索|ログイン|カートに|검색|로그인|장바구니',
  ),
  'u',
);
/** Labels such as "OK", which take their meaning from the dialog or form that they are in. */
export const ASSENT =
  /^(?:ok(?:ay)?|yes\b.*|sure|confirm|continue|proceed|submit|go|apply|i understand\b.*|do it|sí|aceptar|confirmar|oui|confirmer|valider|ja|bestätigen|sim|conferma|да|[确確][定认認]|是的?|好的?|继续|提交|はい|확인|예)$/u;
/** Labels of a form's buttons: those that save it, add a record, or pass its text to nobody. */
export const SAVES = /^(?:save|update|guardar|enregistrer|speichern|salva|сохранить)(?: |$)|保存|저장/u;
export const ADDS = /^(?:add|create)\b/;
export const KEEPS_TEXT =
  /^(?:next|continue to|translate|convert|calculate|format|validate|back|cancel|edit)|下一步|返回|取消/u;
export const MESSAGE =
  /\b(?:message|reply|comment|chat|mensaje|nachricht)\b|сообщени|消息|訊息|回复|评论|留言|メッセージ|메시지/u;

/** Options such as "Pay by card" and "Send weekly" choose how, and do nothing yet. */
export const SETTING =
  /^(?:pay|send) (?:by|with|via|on|in|at|later|daily|weekly|monthly|yearly|annually)\b|[信宝线行卡]支付|货到付款|bank transfer/u;

/** What developers call icons, handlers and operations. */
const IDENTIFIERS: Record<NamedRisk, RegExp> = {
  delete: /\b(?:del|delete|remove|destroy|erase|purge|trash\w*|bin|dustbin|garbage|shanchu)\b/,
  pay: /\b(?:pay|buy|purchase|charges?|place order|transfer)\b/,
  send: /\b(?:send|sendmail|publish|paper ?plane|fasong)\b/,
};

const KINDS = Object.keys(VOCABULARY) as NamedRisk[];
const ANYWHERE = KINDS.map((kind) => {
  const { words, signs } = VOCABULARY[kind];
  return [kind, new RegExp(any(whole(words), signs), 'u')] as const;
});

/** Lower case, with the words of `deleteRow`, `delete_row` and `Delete, now!` apart. */
export function toWords(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\p{Sc}🗑]+/gu, ' ')
    .replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, '')
    .trim();
}

/** The first risk that a label or a message names. */
export function riskOfText(text: string): NamedRisk | undefined {
  const words = toWords(text).replace(HARMLESS_PHRASES, '').trim();
  const found = ANYWHERE.map(([kind, pattern]) => ({ kind, index: words.search(pattern) }));
  return found.filter(({ index }) => index >= 0).sort((a, b) => a.index - b.index)[0]?.kind;
}

/** Of a name from the page's code, in words. A code that is sent is part of signing in. */
export function riskOfIdentifier(words: string): NamedRisk | undefined {
  return /\bsend (\w+ )?(code|otp)\b/.test(words)
    ? undefined
    : KINDS.find((kind) => IDENTIFIERS[kind].test(words));
}
