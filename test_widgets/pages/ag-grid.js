import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);

export default function mount(root, { rows = 200, ...options }) {
  const rowData = Array.from({ length: rows }, (_, at) => ({
    item: `Part ${at + 1}`,
    stock: (at * 7) % 50,
    site: 'Leeds',
  }));
  const columnDefs = [
    { field: 'item' },
    { field: 'stock' },
    {
      field: 'site',
      cellEditor: 'agSelectCellEditor',
      cellEditorParams: { values: ['Leeds', 'Porto', 'Graz'] },
    },
  ];
  root.style.height = '400px';
  const grid = createGrid(root, { rowData, columnDefs, defaultColDef: { editable: true }, ...options });
  return () => ({ rows: rowData, selected: grid.getSelectedRows(), columns: grid.getColumnState() });
}
