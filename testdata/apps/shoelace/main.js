import { setBasePath } from '@shoelace-style/shoelace';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { categories, orders, ports, products, questions } from './shared/data.js';

setBasePath('/');

const fill = (selector, items, html) => document.querySelector(selector)?.insertAdjacentHTML('beforeend', items.map(html).join(''));
const option = (text, i) => `<sl-option value="${i}">${text}</sl-option>`;
fill('#ports', ports, option);
fill('#products', products, option);
fill('sl-tree', Object.entries(categories), ([name, items], i) =>
  `<sl-tree-item ${i === 1 ? 'expanded' : ''}>${name}${items.map(item => `<sl-tree-item>${item}</sl-tree-item>`).join('')}</sl-tree-item>`);
fill('tbody', orders(10), order =>
  `<tr><td>${order.id}</td><td>${order.product}</td><td>${order.port ?? ''}</td><td><sl-badge>${order.status}</sl-badge></td></tr>`);
fill('sl-tab-panel[name=help]', questions, ([question, answer]) => `<sl-details summary="${question}">${answer}</sl-details>`);

function toast(textContent) {
  const alert = Object.assign(document.createElement('sl-alert'), { variant: 'success', closable: true, duration: 4000, textContent });
  document.body.append(alert);
  alert.toast();
}

document.addEventListener('click', ({ target }) => {
  const data = target.closest('[data-show], [data-hide]')?.dataset ?? {};
  if (data.show) document.querySelector(data.show).show();
  if ('hide' in data) target.closest('sl-dialog, sl-drawer').hide();
  if (data.toast) toast(data.toast);
});
document.addEventListener('sl-remove', ({ target }) => { if (target.matches('sl-tag')) target.remove(); });
document.addEventListener('sl-select', ({ detail }) => toast(`${detail.item.getTextLabel()}: done`));
document.addEventListener('submit', event => {
  event.preventDefault();
  toast(`Order ${new FormData(event.target).get('reference')} placed`);
});
