import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { arrangeMatches, daysAgo } from '../records.js';
import { COMPANY, confirm, filterBy, findEmployee, makeCompany, STATUSES } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-leaver',
  source: import.meta.url,
  about: 'Record that a manager is leaving, then hand their approvals to a person found on the way.',
  goal: '请为{name}（工号 {number}）办理离职，离职日期 {date}，原因是{reason}。再把由其审批且仍待审批的报销单全部转交给其直属上级。',
  maxSteps: 45,
  setup(random) {
    const company = makeCompany(random);
    const { id, name, manager } = random.pick(company.approvers);
    const pending = arrangeMatches(
      random,
      company.tables.claims,
      random.int(5, 9),
      { approver: name, status: '待审批' },
      {
        approver: company.approvers.map((approver) => approver.name),
        status: STATUSES,
      },
    );
    const [date, reason] = [daysAgo(-random.int(16, 33)), random.pick(['个人原因', '合同到期', '协商解除'])];
    return {
      params: { name, number: id, date, reason },
      ...serveDatabase(company, [
        { update: 'employees', ids: [id], values: { status: '离职', left: date, leavingReason: reason } },
        { update: 'claims', ids: idsOf(pending), values: { approver: manager } },
      ]),
    };
  },
  solution: [
    { click: { text: '员工档案' } },
    ...findEmployee('{number}'),
    { remember: { row: '{number}', column: '直属上级' }, as: 'manager' },
    { click: { text: '办理离职', icon: 'user-x', near: '{number}' } },
    { type: '{date}', into: { text: '离职日期' } },
    { select: '{reason}', in: { text: '离职原因' } },
    confirm,
    { click: { text: '报销管理' } },
    ...filterBy({ 状态: '待审批', 审批人: '{name}' }),
    { click: { role: 'checkbox', near: '申请人' } },
    { click: { text: '批量转交' } },
    { select: '{manager}', in: { text: '转交给' } },
    confirm,
  ],
});
