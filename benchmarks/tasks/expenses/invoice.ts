import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { assessClaim, COMPANY, findClaim, makeCompany } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-invoice',
  source: import.meta.url,
  about: 'Carry a number to a check whose result arrives on a timer, and carry the result back.',
  goal: '请查验报销单 {claim} 的发票，并把这张报销单的核定金额设为查验结果中的价税合计。暂时不要审批。',
  maxSteps: 40,
  setup(random) {
    const company = makeCompany(random);
    const claim = Object.assign(random.pick(company.tables.claims.slice(15)), { status: '待审批' });
    const assessed = company.invoices.get(claim.invoice)!.total;
    return {
      params: { claim: claim.id },
      ...serveDatabase(company, [{ update: 'claims', ids: [claim.id], values: { assessed } }]),
    };
  },
  solution: [
    ...findClaim('{claim}'),
    { click: { text: '{claim}' } },
    { remember: { after: '发票号码' }, as: 'invoice' },
    { click: { text: '发票查验' } },
    { type: '{invoice}', into: { text: '发票号码' } },
    { click: { text: '开始查验' } },
    { wait: '价税合计' },
    { remember: { after: '价税合计' }, as: 'total' },
    ...assessClaim('{claim}', '{total}'),
  ],
});
