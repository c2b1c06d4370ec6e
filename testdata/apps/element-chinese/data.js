// The shared trade data, in Chinese.
import { orders as english } from './shared/data.js';

export const ports = ['上海', '宁波', '深圳', '青岛', '广州', '天津', '厦门', '大连', '连云港', '营口', '烟台', '福州'];
export const categories = { 紧固件: ['六角螺栓', '蝶形螺母'], 管道: ['铜管', '球阀', '水泵'], 电气: ['电缆盘', '配电箱'], 木材: ['橡木板', '胶合板'] };
export const statuses = ['待处理', '已打包', '已发货', '已签收', '已取消'];
const products = Object.values(categories).flat();
const notes = ['注意防潮', '', '易碎物品，轻拿轻放', '', '海关查验中'];

export const tree = Object.entries(categories).map(([label, items]) => ({ label, value: label, children: items.map(item => ({ label: item, value: item })) }));
export const orders = english(60).map((order, i) => ({
  ...order, product: products[i * 4 % products.length], port: order.port && ports[i * 5 % ports.length], status: statuses[i * 3 % 5], note: notes[i % 5],
}));
