import { ElMessage, ElNotification } from 'element-plus';
import { orders, statuses } from './data.js';

export default {
  data: () => ({ rows: orders, search: '', sort: {}, page: 1, size: 10, shown: {}, drawer: false, dialog: false, pasted: '', statuses }),
  computed: {
    found() {
      const { prop, order } = this.sort;
      const rows = this.rows.filter(row => row.product.includes(this.search));
      const sign = order === 'ascending' ? 1 : -1;
      return order ? rows.toSorted((a, b) => sign * String(a[prop]).localeCompare(String(b[prop]), 'zh', { numeric: true })) : rows;
    },
  },
  methods: {
    remove(row) {
      this.rows = this.rows.filter(other => other !== row);
      ElMessage.success(`已删除 ${row.id}`);
    },
    notify: message => ElNotification({ title: '任务已开始', message }),
  },
  template: `
    <div class="row">
      <el-input v-model="search" placeholder="搜索商品" style="width: 240px" />
      <el-button type="primary" @click="dialog = true">导入</el-button>
      <el-dropdown @command="notify">
        <el-button>导出</el-button>
        <template #dropdown>
          <el-dropdown-menu><el-dropdown-item command="正在导出表格">表格</el-dropdown-item><el-dropdown-item command="正在导出发票">发票</el-dropdown-item></el-dropdown-menu>
        </template>
      </el-dropdown>
    </div>
    <el-table :data="found.slice((page - 1) * size, page * size)" stripe @sort-change="sort = $event">
      <el-table-column type="selection" />
      <el-table-column prop="id" label="订单编号" fixed />
      <el-table-column prop="product" label="商品" sortable="custom" />
      <el-table-column prop="port" label="港口" />
      <el-table-column prop="quantity" label="数量" sortable="custom" />
      <el-table-column prop="note" label="备注" show-overflow-tooltip />
      <el-table-column label="状态" :filters="statuses.map(value => ({ text: value, value }))" :filter-method="(value, row) => row.status === value">
        <template #default="{ row }"><el-tag>{{ row.status }}</el-tag></template>
      </el-table-column>
      <el-table-column label="操作">
        <template #default="{ row }">
          <el-button link type="primary" @click="shown = row; drawer = true">详情</el-button>
          <el-popconfirm title="确定删除该订单吗？" @confirm="remove(row)"><template #reference><el-button link type="danger">删除</el-button></template></el-popconfirm>
        </template>
      </el-table-column>
    </el-table>
    <el-pagination v-model:current-page="page" v-model:page-size="size" :total="found.length" layout="total, sizes, prev, pager, next, jumper" style="margin-top: 16px" />
    <el-drawer v-model="drawer" :title="shown.id">
      <el-descriptions :column="1" border>
        <el-descriptions-item label="商品">{{ shown.product }}</el-descriptions-item>
        <el-descriptions-item label="单价">{{ shown.price }} 元</el-descriptions-item>
        <el-descriptions-item label="交货日期">{{ shown.due }}</el-descriptions-item>
      </el-descriptions>
    </el-drawer>
    <el-dialog v-model="dialog" title="导入订单">
      <el-input v-model="pasted" type="textarea" :rows="4" placeholder="每行一个订单" />
      <template #footer><el-button @click="dialog = false">取消</el-button><el-button type="primary" @click="dialog = false; notify('正在导入订单')">确定</el-button></template>
    </el-dialog>`,
};
