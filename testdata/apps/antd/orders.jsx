import { App, Button, Descriptions, Drawer, Dropdown, Input, Modal, Popconfirm, Space, Table, Tag } from 'antd';
import { useState } from 'react';
import { orders, statuses } from './shared/data.js';

export function Orders() {
  const { message, notification } = App.useApp();
  const [rows, setRows] = useState(orders(60));
  const [search, setSearch] = useState('');
  const [shown, setShown] = useState(null);
  const [importing, setImporting] = useState(false);
  const columns = [
    { title: 'Order', dataIndex: 'id' },
    { title: 'Product', dataIndex: 'product', sorter: (a, b) => a.product.localeCompare(b.product) },
    { title: 'Port', dataIndex: 'port' },
    { title: 'Quantity', dataIndex: 'quantity', sorter: (a, b) => a.quantity - b.quantity },
    {
      title: 'Status', dataIndex: 'status', render: status => <Tag>{status}</Tag>,
      filters: statuses.map(value => ({ text: value, value })), onFilter: (value, row) => row.status === value,
    },
    {
      title: 'Actions',
      render: (_, row) => <Space>
        <a onClick={() => setShown(row)}>Details</a>
        <Popconfirm title={`Delete ${row.id}?`} onConfirm={() => setRows(rows.filter(other => other !== row))}><a>Delete</a></Popconfirm>
      </Space>,
    },
  ];
  return <>
    <Space style={{ marginBottom: 16 }}>
      <Input.Search placeholder="Search products" onSearch={setSearch} />
      <Button type="primary" onClick={() => setImporting(true)}>Import</Button>
      <Dropdown menu={{ items: ['CSV', 'PDF'].map(key => ({ key, label: key })), onClick: ({ key }) => notification.info({ title: `${key} export started` }) }}>
        <Button>Export</Button>
      </Dropdown>
    </Space>
    <Table rowKey="id" size="small" columns={columns} rowSelection={{}} expandable={{ expandedRowRender: row => row.note ?? 'No note' }}
      dataSource={rows.filter(row => row.product.toLowerCase().includes(search.toLowerCase()))} />
    <Drawer title={shown?.id} open={shown !== null} onClose={() => setShown(null)}>
      <Descriptions column={1} items={['product', 'port', 'price', 'due'].map(key => ({ key, label: key, children: shown?.[key] }))} />
    </Drawer>
    <Modal title="Import orders" open={importing} onCancel={() => setImporting(false)} onOk={() => { setImporting(false); message.success('Import started'); }}>
      <Input.TextArea rows={4} placeholder="One order on each line" />
    </Modal>
  </>;
}
