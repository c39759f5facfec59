import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { otherThan } from '../records.js';
import { COMPANY, confirm, findClaim, findEmployee, makeCompany } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-forward',
  source: import.meta.url,
  about: "Go from a claim to its applicant's manager, and hand it over with a small icon on its row.",
  goal: '报销单 {claim} 的审批人填错了，请把它转交给申请人的直属上级。',
  maxSteps: 30,
  setup(random) {
    const company = makeCompany(random);
    const claim = random.pick(company.tables.claims.slice(15));
    const { manager } = company.staff.find(({ name }) => name === claim.applicant)!;
    const wrong = random.pick(
      otherThan(
        company.approvers.map(({ name }) => name),
        manager,
      ),
    );
    Object.assign(claim, { status: '待审批', approver: wrong });
    return {
      params: { claim: claim.id },
      ...serveDatabase(company, [{ update: 'claims', ids: [claim.id], values: { approver: manager } }]),
    };
  },
  solution: [
    ...findClaim('{claim}'),
    { remember: { row: '{claim}', column: '申请人' }, as: 'applicant' },
    { click: { text: '员工档案' } },
    ...findEmployee('{applicant}'),
    { remember: { row: '{applicant}', column: '直属上级' }, as: 'manager' },
    { click: { text: '报销管理' } },
    ...findClaim('{claim}'),
    { click: { text: '转交', icon: 'forward', near: '{claim}' } },
    { select: '{manager}', in: { text: '转交给' } },
    confirm,
  ],
});
