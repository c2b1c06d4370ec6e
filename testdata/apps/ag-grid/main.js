import { AllCommunityModule, ModuleRegistry, createGrid } from 'ag-grid-community';
import { orders, statuses } from './shared/data.js';

ModuleRegistry.registerModules([AllCommunityModule]);

const grid = createGrid(document.querySelector('#grid'), {
  rowData: orders(500),
  rowSelection: { mode: 'multiRow' },
  selectionColumnDef: { pinned: 'left' },
  defaultColDef: { filter: true, width: 170 },
  columnDefs: [
    { field: 'id', headerName: 'Order', pinned: 'left', width: 140 },
    { field: 'product', floatingFilter: true },
    { field: 'port', floatingFilter: true },
    { field: 'status', editable: true, cellEditor: 'agSelectCellEditor', cellEditorParams: { values: statuses } },
    { field: 'quantity', editable: true },
    { field: 'price', valueFormatter: ({ value }) => `€${value.toFixed(2)}` },
    { field: 'due' },
    { field: 'insured', editable: true },
    { field: 'note', editable: true, width: 240 },
  ],
  onSelectionChanged: () => { document.querySelector('#selected').textContent = `${grid.getSelectedRows().length} selected`; },
});

document.querySelector('#search').addEventListener('input', event => grid.setGridOption('quickFilterText', event.target.value));
document.querySelector('#reset').addEventListener('click', () => grid.setFilterModel(null));
document.querySelector('#ship').addEventListener('click', () => {
  for (const row of grid.getSelectedNodes()) row.setDataValue('status', 'Shipped');
});
