import bed from '/icons/bed-double.js';
import folder from '/icons/folder-kanban.js';
import network from '/icons/network.js';
import receipt from '/icons/receipt-text.js';
import shield from '/icons/shield-check.js';
import users from '/icons/users.js';
import logo from '/icons/wallet.js';
import { startApp } from '/shared/admin/app.js';
import { claimDetail, claimList } from './claims.js';
import { hotelLimits, invoiceCheck, projectList } from './finance.js';
import { departmentList, employeeList } from './staff.js';

startApp({
  name: '云帆费控',
  logo,
  workspace: '青禾科技有限公司 · 财务共享中心',
  user: '财务管理员',
  menu: {
    费用: [
      { label: '报销管理', icon: receipt, to: 'claims' },
      { label: '发票查验', icon: shield, to: 'invoices' },
      { label: '项目预算', icon: folder, to: 'projects' },
      { label: '住宿标准', icon: bed, to: 'hotels' },
    ],
    人事: [
      { label: '员工档案', icon: users, to: 'employees' },
      { label: '组织架构', icon: network, to: 'departments' },
    ],
  },
  screens: {
    claims: claimList,
    claim: claimDetail,
    invoices: invoiceCheck,
    projects: projectList,
    hotels: hotelLimits,
    employees: employeeList,
    departments: departmentList,
  },
});
