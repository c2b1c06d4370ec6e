import { Alert, Card, Collapse, Progress, Statistic, Tabs, Transfer, Tree } from 'antd';
import { useState } from 'react';
import { categories, ports, questions } from './shared/data.js';

const tree = Object.entries(categories).map(([key, items]) => ({ key, title: key, children: items.map(item => ({ key: item, title: item })) }));

export function Catalog() {
  const [served, setServed] = useState(ports.slice(0, 3));
  const tabs = {
    Products: <div className="columns">
      <Tree checkable treeData={tree} defaultExpandedKeys={['Plumbing']} />
      <Card title="Copper pipe"><Statistic title="In stock" value={1280} /><Progress percent={65} /></Card>
    </div>,
    Ports: <Transfer showSearch titles={['Available', 'Served']} dataSource={ports.map(key => ({ key }))} render={({ key }) => key} targetKeys={served} onChange={setServed} />,
    Help: <Collapse accordion items={questions.map(([label, children]) => ({ key: label, label, children }))} />,
  };
  return <>
    <Alert type="warning" showIcon closable title="Timber prices change on 1 April." />
    <Tabs items={Object.entries(tabs).map(([key, children]) => ({ key, label: key, children }))} />
  </>;
}
