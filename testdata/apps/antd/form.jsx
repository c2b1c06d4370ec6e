import { App, AutoComplete, Button, Cascader, Checkbox, DatePicker, Form, Input, InputNumber, Radio, Rate, Segmented, Select, Slider, Steps, Switch } from 'antd';
import dayjs from 'dayjs';
import { categories, ports, statuses } from './shared/data.js';

const options = values => values.map(value => ({ value, label: value }));
const initial = {
  quantity: 12, status: 'Pending', stops: ports.slice(0, 2), due: dayjs('2026-03-16'), freight: 'Sea', size: '20 ft', deposit: 30, priority: 2, insured: true,
};

export function OrderForm() {
  const { message } = App.useApp();
  return <>
    <Steps current={1} items={['Account', 'Cargo', 'Payment'].map(title => ({ title }))} style={{ marginBottom: 24 }} />
    <Form layout="vertical" className="columns" style={{ rowGap: 0 }} initialValues={initial} onFinish={({ reference }) => message.success(`Order ${reference} placed`)}>
      <Form.Item name="reference" label="Reference" rules={[{ required: true }]} tooltip="Printed on the invoice"><Input allowClear /></Form.Item>
      <Form.Item name="quantity" label="Quantity"><InputNumber min={1} /></Form.Item>
      <Form.Item name="port" label="Port"><AutoComplete options={options(ports)} showSearch={{ filterOption: true }} placeholder="Type a port" /></Form.Item>
      <Form.Item name="product" label="Product">
        <Cascader options={Object.entries(categories).map(([value, items]) => ({ value, label: value, children: options(items) }))} />
      </Form.Item>
      <Form.Item name="status" label="Status"><Select options={options(statuses)} /></Form.Item>
      <Form.Item name="stops" label="Stops"><Select mode="multiple" options={options(ports)} /></Form.Item>
      <Form.Item name="due" label="Due date"><DatePicker /></Form.Item>
      <Form.Item name="window" label="Delivery window"><DatePicker.RangePicker /></Form.Item>
      <Form.Item name="freight" label="Freight"><Radio.Group options={['Sea', 'Rail', 'Air']} /></Form.Item>
      <Form.Item name="size" label="Container"><Segmented options={['20 ft', '40 ft']} /></Form.Item>
      <Form.Item name="deposit" label="Deposit (%)"><Slider /></Form.Item>
      <Form.Item name="priority" label="Priority"><Rate /></Form.Item>
      <Form.Item name="insured" label="Insure the cargo"><Switch /></Form.Item>
      <Form.Item name="partial" valuePropName="checked"><Checkbox>Allow partial delivery</Checkbox></Form.Item>
      <Form.Item name="note" label="Note"><Input.TextArea showCount maxLength={200} /></Form.Item>
      <Form.Item><Button type="primary" htmlType="submit">Place order</Button></Form.Item>
    </Form>
  </>;
}
