import { ElMessage } from 'element-plus';
import { reactive, ref } from 'vue';
import { ports, statuses, tree } from './data.js';

export default {
  setup() {
    const form = ref();
    const order = reactive({
      reference: '', quantity: 12, port: '', status: '待处理', stops: ports.slice(0, 2), due: '2026-03-16', freight: '海运', extras: ['报关'],
      deposit: 30, priority: 2, insured: true, note: '',
    });
    return {
      form, order, ports, statuses, tree,
      suggest: (text, show) => show(ports.filter(port => port.includes(text)).map(value => ({ value }))),
      submit: () => form.value.validate(valid => { if (valid) ElMessage.success(`订单 ${order.reference} 已提交`); }),
    };
  },
  template: `
    <el-steps :active="1" style="max-width: 1000px; margin-bottom: 20px"><el-step title="账户" /><el-step title="货物" /><el-step title="付款" /></el-steps>
    <el-form ref="form" :model="order" label-width="100px" class="columns" style="row-gap: 0">
      <el-form-item label="订单编号" prop="reference" :rules="{ required: true, message: '请输入订单编号' }"><el-input v-model="order.reference" clearable /></el-form-item>
      <el-form-item label="数量"><el-input-number v-model="order.quantity" :min="1" /></el-form-item>
      <el-form-item label="装货港"><el-autocomplete v-model="order.port" :fetch-suggestions="suggest" placeholder="请输入港口" /></el-form-item>
      <el-form-item label="商品"><el-cascader v-model="order.product" :options="tree" /></el-form-item>
      <el-form-item label="状态"><el-select v-model="order.status"><el-option v-for="status in statuses" :key="status" :value="status" /></el-select></el-form-item>
      <el-form-item label="途经港口"><el-select v-model="order.stops" multiple filterable><el-option v-for="port in ports" :key="port" :value="port" /></el-select></el-form-item>
      <el-form-item label="交货日期"><el-date-picker v-model="order.due" /></el-form-item>
      <el-form-item label="提货时段"><el-date-picker v-model="order.window" type="daterange" start-placeholder="开始日期" end-placeholder="结束日期" /></el-form-item>
      <el-form-item label="运输方式">
        <el-radio-group v-model="order.freight"><el-radio value="海运">海运</el-radio><el-radio value="铁路">铁路</el-radio><el-radio value="空运" disabled>空运</el-radio></el-radio-group>
      </el-form-item>
      <el-form-item label="增值服务">
        <el-checkbox-group v-model="order.extras"><el-checkbox v-for="extra in ['报关', '仓储', '送货上门']" :key="extra" :label="extra" :value="extra" /></el-checkbox-group>
      </el-form-item>
      <el-form-item label="定金比例"><el-slider v-model="order.deposit" /></el-form-item>
      <el-form-item label="优先级"><el-rate v-model="order.priority" /></el-form-item>
      <el-form-item label="货物保险"><el-switch v-model="order.insured" /></el-form-item>
      <el-form-item label="备注"><el-input v-model="order.note" type="textarea" maxlength="200" show-word-limit /></el-form-item>
      <el-form-item><el-button type="primary" @click="submit">提交订单</el-button><el-button @click="form.resetFields()">重置</el-button></el-form-item>
    </el-form>`,
};
