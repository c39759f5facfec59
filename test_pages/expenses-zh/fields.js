// Fields and columns that several screens use.
import { db, valuesOf } from '/shared/admin/app.js';
import { money } from '/shared/admin/widgets.js';

export const departmentField = () => ({
  key: 'department',
  label: '部门',
  options: valuesOf(db.departments, 'name'),
});

export const moneyColumn = (title, key) => ({ title, key, number: true, render: (row) => money(row[key]) });
