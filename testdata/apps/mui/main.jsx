import { AppBar, Badge, Box, Button, CssBaseline, Drawer, IconButton, List, ListItemButton, ListItemText, Snackbar, Alert, Toolbar, Typography } from '@mui/material';
import MenuIcon from '@mui/icons-material/Menu';
import NotificationsIcon from '@mui/icons-material/Notifications';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { Catalog } from './catalog.jsx';
import { OrderForm } from './form.jsx';
import { Orders } from './orders.jsx';

const pages = { form: ['New order', OrderForm], orders: ['Orders', Orders], catalog: ['Catalog', Catalog] };
const [title, Page] = pages[new URLSearchParams(location.search).get('page')] ?? pages.form;

function App() {
  const [drawer, setDrawer] = useState(false);
  const [toast, setToast] = useState('');
  return <>
    <CssBaseline />
    <AppBar position="sticky">
      <Toolbar>
        <IconButton color="inherit" edge="start" aria-label="menu" onClick={() => setDrawer(true)}><MenuIcon /></IconButton>
        <Typography variant="h6" sx={{ flexGrow: 1 }}>{title}</Typography>
        <Button color="inherit" href="?page=orders">Orders</Button>
        <IconButton color="inherit" onClick={() => setToast('3 orders are late')}><Badge badgeContent={3} color="error"><NotificationsIcon /></Badge></IconButton>
      </Toolbar>
    </AppBar>
    <Drawer open={drawer} onClose={() => setDrawer(false)}>
      <List sx={{ width: 240 }}>
        {Object.entries(pages).map(([key, [name]]) =>
          <ListItemButton key={key} href={`?page=${key}`} selected={name === title}><ListItemText primary={name} /></ListItemButton>)}
      </List>
    </Drawer>
    <Box sx={{ p: 3 }}><Page toast={setToast} /></Box>
    <Snackbar open={toast !== ''} autoHideDuration={4000} onClose={() => setToast('')}>
      <Alert variant="filled" onClose={() => setToast('')}>{toast}</Alert>
    </Snackbar>
  </>;
}

createRoot(document.querySelector('#root')).render(<App />);
