import {
  Button, Chip, Dialog, DialogActions, DialogContent, DialogTitle, IconButton, Menu, MenuItem, Tab, Table, TableBody, TableCell, TableHead,
  TablePagination, TableRow, TableSortLabel, Tabs,
} from '@mui/material';
import MoreVertIcon from '@mui/icons-material/MoreVert';
import { DataGrid } from '@mui/x-data-grid';
import { useState } from 'react';
import { orders } from './shared/data.js';

const columns = Object.entries({ id: 'Order', product: 'Product', port: 'Port', quantity: 'Quantity', note: 'Note', status: 'Status' })
  .map(([field, headerName]) => ({ field, headerName, flex: 1 }));
const archive = orders(160).slice(60);

function OpenOrders({ toast }) {
  const [rows, setRows] = useState(orders(60));
  const [sort, setSort] = useState({ field: 'id', sign: 1 });
  const [page, setPage] = useState(0);
  const [size, setSize] = useState(10);
  const [menu, setMenu] = useState(null);
  const [doomed, setDoomed] = useState(null);
  const text = row => String(row[sort.field] ?? '');
  const shown = rows.toSorted((a, b) => sort.sign * text(a).localeCompare(text(b), 'en', { numeric: true })).slice(page * size, (page + 1) * size);
  function remove() {
    setRows(rows.filter(row => row.id !== doomed));
    toast(`${doomed} deleted`);
    setDoomed(null);
  }
  return <>
    <Table size="small">
      <TableHead><TableRow>
        {columns.map(({ field, headerName }) => {
          const direction = field === sort.field && (sort.sign > 0 ? 'asc' : 'desc');
          return <TableCell key={field} sortDirection={direction}>
            <TableSortLabel active={Boolean(direction)} direction={direction || 'asc'} onClick={() => setSort({ field, sign: direction ? -sort.sign : 1 })}>{headerName}</TableSortLabel>
          </TableCell>;
        })}
        <TableCell />
      </TableRow></TableHead>
      <TableBody>
        {shown.map(row => <TableRow key={row.id} hover>
          {columns.map(({ field }) => <TableCell key={field}>{field === 'status' ? <Chip size="small" label={row.status} /> : row[field]}</TableCell>)}
          <TableCell><IconButton size="small" onClick={event => setMenu({ anchor: event.currentTarget, id: row.id })}><MoreVertIcon /></IconButton></TableCell>
        </TableRow>)}
      </TableBody>
    </Table>
    <TablePagination component="div" count={rows.length} page={page} rowsPerPage={size} onPageChange={(_, next) => setPage(next)}
      onRowsPerPageChange={event => { setSize(event.target.value); setPage(0); }} />
    <Menu open={menu !== null} anchorEl={menu?.anchor} onClose={() => setMenu(null)} onClick={() => setMenu(null)}>
      <MenuItem onClick={() => toast(`Invoice for ${menu.id} sent`)}>Send invoice</MenuItem>
      <MenuItem onClick={() => setDoomed(menu.id)}>Delete</MenuItem>
    </Menu>
    <Dialog open={doomed !== null} onClose={() => setDoomed(null)}>
      <DialogTitle>Delete {doomed}?</DialogTitle>
      <DialogContent>This cannot be undone.</DialogContent>
      <DialogActions><Button onClick={() => setDoomed(null)}>Cancel</Button><Button color="error" onClick={remove}>Delete</Button></DialogActions>
    </Dialog>
  </>;
}

export function Orders({ toast }) {
  const [tab, setTab] = useState(0);
  return <>
    <Tabs value={tab} onChange={(_, next) => setTab(next)} sx={{ mb: 2 }}><Tab label="Open" /><Tab label="Archive" /></Tabs>
    {tab === 0 ? <OpenOrders toast={toast} /> : <div style={{ height: 560 }}>
      <DataGrid rows={archive} columns={columns} checkboxSelection showToolbar initialState={{ pagination: { paginationModel: { pageSize: 25 } } }} />
    </div>}
  </>;
}
