// Expense claims: the list, one claim's page, and what an approver can do to them.
import calculator from '/icons/calculator.js';
import check from '/icons/check.js';
import forward from '/icons/forward.js';
import plus from '/icons/plus.js';
import cross from '/icons/x.js';
import { byId, db, idsOf, notFound, notify, save, valuesOf } from '/shared/admin/app.js';
import { submittedFilters } from '/shared/admin/filter-bars.js';
import { openDialog } from '/shared/admin/forms.js';
import { listScreen } from '/shared/admin/list.js';
import {
  badge,
  bindActions,
  button,
  dot,
  factsCard,
  link,
  money,
  pageHeading,
  tableCard,
} from '/shared/admin/widgets.js';
import { show } from '/shared/kit.js';
import { departmentField, moneyColumn } from './fields.js';

const TONES = { 待审批: 'info', 已通过: 'success', 已驳回: 'danger', 缺发票: 'warning' };
const typeField = {
  key: 'type',
  label: '费用类型',
  options: ['交通费', '住宿费', '招待费', '办公用品', '培训费'],
};

const employeeNamed = (name) => db.employees.find((employee) => employee.name === name);
const approvers = () =>
  valuesOf(
    db.employees.filter(({ grade }) => ['经理', '总监'].includes(grade)),
    'name',
  );

const columns = [
  { title: '单号', key: 'id', render: ({ id }) => link(`claim/${id}`, id) },
  { title: '申请人', key: 'applicant' },
  { title: '部门', key: 'department' },
  { title: '费用类型', key: 'type' },
  moneyColumn('金额（元）', 'amount'),
  { title: '票据', key: 'receipts', render: ({ receipts }) => badge(receipts, TONES) },
  { title: '风险', render: ({ risk }) => dot(risk) },
  { title: '状态', key: 'status', render: ({ status }) => badge(status, TONES) },
  { title: '审批人', key: 'approver' },
  { title: '提交日期', key: 'submitted' },
];

/** An action that asks for `fields`, and stores them with `values` on claims that still await approval. */
const decision = (label, icon, fields, values = {}) => ({
  label,
  icon,
  allows: ({ status }) => status === '待审批',
  run: (claims) =>
    openDialog({
      title: `${label}报销单`,
      text: `共 ${claims.length} 张，合计 ${money(claims.reduce((total, { amount }) => total + amount, 0))} 元。`,
      fields,
      async submit(entered) {
        await save({ update: 'claims', ids: idsOf(claims), values: { ...entered, ...values } });
        notify(`已处理 ${claims.length} 张报销单。`);
      },
    }),
});

const decisions = () => [
  decision('通过', check, [], { status: '已通过' }),
  decision('驳回', cross, [{ key: 'rejection', label: '驳回原因' }], { status: '已驳回' }),
  decision('转交', forward, [{ key: 'approver', label: '转交给', options: approvers() }]),
];

function newClaim() {
  const projectOf = ({ project }) => db.projects.find(({ code }) => code === project.toUpperCase());
  const problemWith = (values) => {
    if (!employeeNamed(values.applicant)) return '没有这名员工，请核对姓名。';
    return projectOf(values) ? undefined : '项目编号不存在。';
  };
  openDialog({
    title: '新建报销单',
    fields: [
      { key: 'applicant', label: '申请人' },
      typeField,
      { key: 'amount', label: '报销金额', type: 'number' },
      { key: 'project', label: '项目编号' },
      { key: 'purpose', label: '事由', type: 'textarea' },
    ],
    confirm: '提交',
    validate: problemWith,
    async submit(values) {
      const { department, manager } = employeeNamed(values.applicant);
      await save({
        insert: 'claims',
        values: { ...values, project: projectOf(values).code, department, approver: manager },
      });
      notify('报销单已提交。');
    },
  });
}

export function claimList(screen) {
  listScreen(screen, {
    title: '报销单',
    actions: [{ label: '新建报销单', icon: plus, primary: true, run: newClaim }],
    filterBar: submittedFilters,
    searchLabel: '搜索单号或姓名',
    filters: [
      departmentField(),
      { key: 'status', label: '状态', options: ['待审批', '已通过', '已驳回', '已付款'] },
      { key: 'approver', label: '审批人', options: approvers() },
    ],
    rows: db.claims,
    columns,
    bulkButton: button,
    bulkActions: decisions().map((action) => ({ ...action, label: `批量${action.label}` })),
    rowActions: decisions(),
  });
}

export function claimDetail(screen, id) {
  const claim = byId(db.claims, id);
  if (!claim) return notFound(screen);
  const applicant = employeeNamed(claim.applicant);
  const assess = decision('核定', calculator, [{ key: 'assessed', label: '核定金额', type: 'number' }]);
  const actions = [assess, ...decisions()].map((action) => ({
    ...action,
    disabled: !action.allows(claim),
    run: () => action.run([claim]),
  }));
  show(screen, [
    pageHeading(`报销单 ${claim.id}`, actions.map(button)),
    factsCard('基本信息', {
      申请人: claim.applicant,
      部门: claim.department,
      职级: applicant.grade,
      常驻地: applicant.city,
      提交日期: claim.submitted,
      状态: badge(claim.status, TONES),
      审批人: claim.approver,
      项目编号: claim.project,
      事由: claim.purpose,
      ...(claim.rejection && { 驳回原因: claim.rejection }),
    }),
    factsCard('费用明细', {
      费用类型: claim.type,
      报销金额: money(claim.amount),
      核定金额: claim.assessed === undefined ? '—' : money(claim.assessed),
      发票号码: claim.invoice || '—',
      ...(claim.destination && { 出差城市: claim.destination, 住宿晚数: 1 }),
    }),
    tableCard(
      '同部门近期单据',
      columns,
      db.claims.filter((other) => other.department === claim.department && other !== claim).slice(0, 8),
    ),
  ]);
  bindActions(screen, actions);
}
