import ElementPlus from 'element-plus';
import 'element-plus/dist/index.css';
import zhCn from 'element-plus/es/locale/lang/zh-cn';
import { createApp } from 'vue';
import catalog from './catalog.js';
import form from './form.js';
import orders from './orders.js';

const pages = { form, orders, catalog };
const current = new URLSearchParams(location.search).get('page') ?? 'form';

createApp({
  components: { Page: pages[current] },
  setup: () => ({ current, go: page => { location.search = `page=${page}`; } }),
  template: `
    <el-menu mode="horizontal" :default-active="current" @select="go" style="margin-bottom: 20px">
      <el-menu-item index="form">新建订单</el-menu-item>
      <el-menu-item index="orders">订单列表</el-menu-item>
      <el-sub-menu index="more"><template #title>更多</template><el-menu-item index="catalog">商品目录</el-menu-item></el-sub-menu>
    </el-menu>
    <Page />`,
}).use(ElementPlus, { locale: zhCn }).mount('#root');
