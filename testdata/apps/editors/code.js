import { ports } from './shared/data.js';

// 80 lines, indented up to three levels.
export const code = ports.slice(0, 8).map((port, i) => `// Harbour dues at ${port}, in euros.
export function duesAt${port}(containers) {
  let total = ${120 + i * 15};
  for (const container of containers) {
    if (container.weight > ${18 + i}) {
      total += container.weight * ${(2.5 + i / 4).toFixed(2)};
    }
  }
  return total;
}
`).join('');
