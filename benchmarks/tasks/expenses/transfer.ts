import { defineTask } from '../../../src/tasks/index.js';
import { idsOf, serveDatabase } from '../database.js';
import { arrangeMatches, otherThan } from '../records.js';
import { COMPANY, confirm, DEPARTMENTS, type Employee, filterBy, makeCompany, OFFICES } from './company.js';

export default defineTask({
  ...COMPANY,
  id: 'expenses-transfer',
  source: import.meta.url,
  about: 'Look up a code, then move a filtered list of people with it, except for two who are named.',
  goal: '请把{from}常驻{city}的员工调入{to}，成本中心改为{to}的成本中心（见组织架构）。{first}和{second}留在原部门。',
  maxSteps: 35,
  setup(random) {
    const company = makeCompany(random);
    const { departments, employees, claims } = company.tables;
    const [from, to] = random.sample(DEPARTMENTS, 2) as [string, string];
    const costCentreOf = (department: string): string =>
      departments.find(({ name }) => name === department)!.costCentre;
    const city = random.pick(OFFICES);
    // The managers stay where they are, so those who would fit the filter work in another office.
    for (const employee of otherThan(employees, ...company.staff))
      if (employee.department === from) employee.city = random.pick(otherThan(OFFICES, city));
    const matches = arrangeMatches(
      random,
      company.staff,
      random.int(7, 9),
      { department: from, city },
      { department: DEPARTMENTS, city: OFFICES },
    );
    for (const employee of employees) employee.costCentre = costCentreOf(employee.department);
    for (const claim of claims)
      claim.department = employees.find(({ name }) => name === claim.applicant)!.department;
    const [first, second, ...moved] = matches as [Employee, Employee, ...Employee[]];
    return {
      params: { from, to, city, first: first.name, second: second.name },
      ...serveDatabase(company, [
        { update: 'employees', ids: idsOf(moved), values: { department: to, costCentre: costCentreOf(to) } },
      ]),
    };
  },
  solution: [
    { click: { text: '组织架构' } },
    { remember: { row: '{to}', column: '成本中心' }, as: 'centre' },
    { click: { text: '员工档案' } },
    ...filterBy({ 部门: '{from}', 常驻地: '{city}' }),
    { click: { role: 'checkbox', near: '直属上级' } },
    { click: { role: 'checkbox', near: '{first}' } },
    { click: { role: 'checkbox', near: '{second}' } },
    { click: { text: '批量调动' } },
    { select: '{to}', in: { text: '调入部门' } },
    { type: '{centre}', into: { text: '成本中心' } },
    confirm,
  ],
});
