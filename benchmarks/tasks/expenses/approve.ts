import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { arrangePending, COMPANY, confirm, filterBy, makeCompany } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-approve',
  source: import.meta.url,
  about: "Approve a department's claims in bulk, except for those that lack an invoice.",
  goal: '请通过{department}所有待审批的报销单，但票据标为“缺发票”的不要处理。',
  maxSteps: 30,
  setup(random) {
    const company = makeCompany(random);
    const { department, pending } = arrangePending(random, company, random.int(9, 12));
    const incomplete = pending.splice(0, random.int(2, 3));
    for (const claim of incomplete) Object.assign(claim, { receipts: '缺发票', invoice: '' });
    return {
      params: { department },
      ...serveDatabase(company, [{ update: 'claims', ids: idsOf(pending), values: { status: '已通过' } }]),
    };
  },
  solution: [
    ...filterBy({ 部门: '{department}', 状态: '待审批' }),
    { click: { role: 'checkbox', near: '申请人' } },
    { click: { role: 'checkbox', near: '缺发票' }, every: true },
    { click: { text: '批量通过' } },
    confirm,
  ],
});
