import transfer from '/icons/arrow-left-right.js';
import pencil from '/icons/pencil.js';
import userX from '/icons/user-x.js';
import { db, idsOf, notify, save, valuesOf } from '/shared/admin/app.js';
import { submittedFilters } from '/shared/admin/filter-bars.js';
import { filledFrom, openDialog } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import { badge, button } from '/shared/admin/widgets.js';
import { departmentField, moneyColumn } from './fields.js';

function change(employees, title, fields, values = {}) {
  openDialog({
    title,
    text: employees.map(({ name }) => name).join('、'),
    fields,
    async submit(entered) {
      await save({ update: 'employees', ids: idsOf(employees), values: { ...entered, ...values } });
      notify(`已更新 ${employees.length} 份档案。`);
    },
  });
}

export function employeeList(screen) {
  const cityField = { key: 'city', label: '常驻地', options: valuesOf(db.employees, 'city') };
  const transferFields = [
    { ...departmentField(), label: '调入部门' },
    { key: 'costCentre', label: '成本中心' },
  ];
  const leavingFields = [
    { key: 'left', label: '离职日期', type: 'date' },
    { key: 'leavingReason', label: '离职原因', options: ['个人原因', '合同到期', '协商解除', '退休'] },
  ];
  listScreen(screen, {
    title: '员工档案',
    filterBar: submittedFilters,
    searchLabel: '搜索工号或姓名',
    filters: [departmentField(), cityField],
    rows: db.employees,
    columns: [
      { title: '工号', key: 'id' },
      { title: '姓名', key: 'name' },
      { title: '部门', key: 'department' },
      { title: '职级', key: 'grade' },
      { title: '直属上级', key: 'manager' },
      { title: '常驻地', key: 'city' },
      { title: '成本中心', key: 'costCentre' },
      { title: '入职日期', key: 'joined' },
      { title: '状态', key: 'status', render: ({ status }) => badge(status, { 在职: 'success' }) },
    ],
    bulkButton: button,
    bulkActions: [
      {
        label: '批量调动',
        icon: transfer,
        run: (employees) => change(employees, '部门调动', transferFields),
      },
    ],
    rowActions: [
      {
        label: '编辑',
        icon: pencil,
        run: ([employee]) => change([employee], '编辑档案', filledFrom(employee, [cityField])),
      },
      {
        label: '办理离职',
        icon: userX,
        allows: ({ status }) => status === '在职',
        run: (employees) => change(employees, '办理离职', leavingFields, { status: '离职' }),
      },
    ],
  });
}

export function departmentList(screen) {
  const headcount = ({ name }) =>
    db.employees.filter(({ department, status }) => department === name && status === '在职').length;
  listScreen(screen, {
    title: '组织架构',
    filterBar: submittedFilters,
    searchLabel: '搜索部门',
    rows: db.departments,
    columns: [
      { title: '名称', key: 'name' },
      { title: '负责人', key: 'head' },
      { title: '成本中心', key: 'costCentre' },
      { title: '利润中心', key: 'profitCentre' },
      { title: '人数', number: true, render: headcount },
      moneyColumn('年度预算（元）', 'budget'),
      { title: '成立日期', key: 'founded' },
    ],
  });
}
