import { App, Layout, Menu, Typography } from 'antd';
import { createRoot } from 'react-dom/client';
import { Catalog } from './catalog.jsx';
import { OrderForm } from './form.jsx';
import { Orders } from './orders.jsx';

const pages = { form: ['New order', OrderForm], orders: ['Orders', Orders], catalog: ['Catalog', Catalog] };
const current = new URLSearchParams(location.search).get('page') ?? 'form';
const [title, Page] = pages[current];
const item = key => ({ key, label: pages[key][0] });

createRoot(document.querySelector('#root')).render(<App>
  <Layout style={{ minHeight: '100vh' }}>
    <Layout.Sider collapsible>
      <Menu theme="dark" mode="inline" selectedKeys={[current]} defaultOpenKeys={['sales']} onClick={({ key }) => { location.search = `page=${key}`; }}
        items={[{ key: 'sales', label: 'Sales', children: [item('form'), item('orders')] }, item('catalog')]} />
    </Layout.Sider>
    <Layout.Content style={{ padding: '0 24px 24px' }}><Typography.Title level={3}>{title}</Typography.Title><Page /></Layout.Content>
  </Layout>
</App>);
