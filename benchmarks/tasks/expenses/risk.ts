import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { arrangePending, COMPANY, confirm, filterBy, makeCompany } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-risk',
  source: import.meta.url,
  about: 'Reject the claims whose risk, shown only by a coloured dot, is high.',
  visual: true,
  goal: '在{department}待审批的报销单中，驳回风险标记为红色的那些，驳回原因填“{reason}”。',
  maxSteps: 30,
  setup(random) {
    const company = makeCompany(random);
    const { department, pending } = arrangePending(random, company, random.int(9, 12));
    const risky = pending.slice(0, random.int(2, 3));
    for (const claim of pending)
      claim.risk = risky.includes(claim) ? 'critical' : random.pick(['good', 'good', 'warning']);
    const reason = random.pick(['疑似重复报销', '请补充消费明细', '需要合规复核', '与出差申请不符']);
    return {
      params: { department, reason },
      ...serveDatabase(company, [
        { update: 'claims', ids: idsOf(risky), values: { status: '已驳回', rejection: reason } },
      ]),
    };
  },
  solution: [
    ...filterBy({ 部门: '{department}', 状态: '待审批' }),
    { click: { role: 'checkbox', near: { colour: 'red' } }, every: true },
    { click: { text: '批量驳回' } },
    { type: '{reason}', into: { text: '驳回原因' } },
    confirm,
  ],
});
