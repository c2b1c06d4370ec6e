import { TabulatorFull as Tabulator } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.css';
import { orders, statuses } from './shared/data.js';

const table = new Tabulator('#table', {
  data: orders(500),
  height: 540,
  layout: 'fitColumns',
  rowHeader: { formatter: 'rowSelection', titleFormatter: 'rowSelection', headerSort: false, frozen: true, width: 40 },
  columns: [
    { title: 'Order', field: 'id', frozen: true },
    { title: 'Product', field: 'product', headerFilter: 'input' },
    { title: 'Port', field: 'port', headerFilter: 'input' },
    { title: 'Status', field: 'status', editor: 'list', editorParams: { values: statuses }, headerFilter: true, headerFilterParams: { values: statuses, clearable: true } },
    { title: 'Quantity', field: 'quantity', editor: 'number', hozAlign: 'right' },
    { title: 'Price', field: 'price', formatter: 'money', formatterParams: { symbol: '€' }, hozAlign: 'right' },
    { title: 'Due', field: 'due' },
    { title: 'Insured', field: 'insured', formatter: 'tickCross', hozAlign: 'center' },
    { title: 'Note', field: 'note', editor: 'input' },
  ],
});

table.on('rowSelectionChanged', rows => { document.querySelector('#selected').textContent = `${rows.length} selected`; });
document.querySelector('#delete').addEventListener('click', () => table.getSelectedRows().forEach(row => row.delete()));
document.querySelector('#reset').addEventListener('click', () => table.clearHeaderFilter());
