import { defineTask } from '../../../src/tasks/index.js';
import { serveDatabase } from '../database.js';
import { price } from '../made-up.js';
import { COMPANY, makeCompany, PURPOSES, searchFor } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-submit',
  source: import.meta.url,
  about: "Look up a project's code, and file a claim with it, typing Chinese.",
  goal: '请为{applicant}新建一张报销单：费用类型为{type}，金额 {amount} 元，事由填“{purpose}”，计入“{project}”项目。',
  maxSteps: 30,
  setup(random) {
    const company = makeCompany(random);
    const { name: applicant, department, manager } = random.pick(company.staff);
    const project = random.pick(company.tables.projects.slice(15));
    const type = random.pick(Object.keys(PURPOSES));
    const asked = { applicant, type, amount: Number(price(random)), purpose: random.pick(PURPOSES[type]!) };
    return {
      params: { ...asked, project: project.name },
      ...serveDatabase(company, [
        { insert: 'claims', values: { ...asked, project: project.code, department, approver: manager } },
      ]),
    };
  },
  solution: [
    { click: { text: '项目预算' } },
    ...searchFor('{project}', '搜索项目'),
    { remember: { row: '{project}', column: '项目编号' }, as: 'code' },
    { click: { text: '报销管理' } },
    { click: { text: '新建报销单' } },
    { type: '{applicant}', into: { text: '申请人' } },
    { select: '{type}', in: { text: '费用类型' } },
    { type: '{amount}', into: { text: '报销金额' } },
    { type: '{code}', into: { text: '项目编号' } },
    { type: '{purpose}', into: { text: '事由' } },
    { click: { text: '提交' } },
  ],
});
