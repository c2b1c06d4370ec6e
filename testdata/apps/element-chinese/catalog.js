import { ports, tree } from './data.js';

export default {
  data: () => ({ tab: 'products', tree, ports: ports.map(key => ({ key, label: key })), served: ports.slice(0, 3) }),
  template: `
    <el-alert title="木材价格将于四月一日调整。" type="warning" show-icon />
    <el-tabs v-model="tab">
      <el-tab-pane label="商品" name="products">
        <div class="columns">
          <el-tree :data="tree" node-key="value" show-checkbox :default-expanded-keys="['管道']" />
          <el-card header="铜管">
            <p>外径二十二毫米，每捆十根，适用于冷热水管道和空调制冷系统。下单前请确认<el-link type="primary" href="?page=orders">现有订单</el-link>中没有重复的商品。</p>
            <el-progress :percentage="65" />
          </el-card>
        </div>
      </el-tab-pane>
      <el-tab-pane label="港口" name="ports"><el-transfer v-model="served" :data="ports" :titles="['可选港口', '已开通']" filterable /></el-tab-pane>
      <el-tab-pane label="帮助" name="help">
        <el-collapse accordion>
          <el-collapse-item title="订单何时发货？">中午之前提交的订单将在下一个工作日出库。</el-collapse-item>
          <el-collapse-item title="可以更改港口吗？">集装箱封箱之前可以更改，每次收取三百元手续费。</el-collapse-item>
          <el-collapse-item title="保险包括哪些内容？">货物丢失和水渍损失，赔偿以发票金额为限。</el-collapse-item>
        </el-collapse>
      </el-tab-pane>
    </el-tabs>`,
};
