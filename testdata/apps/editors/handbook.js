import { ports, products } from './shared/data.js';

export const handbook = ports.slice(0, 10).map((port, i) => `<h2>${port}</h2>
  <p>Ships dock at <strong>berth ${i + 3}</strong>. The gate closes at <em>${14 + i % 6}:00</em>; see the <a href="/quill">timetable</a>.</p>
  <ol><li>Show the manifest</li><li>Unload<ul><li>${products[i]}</li><li>${products[i + 1]}</li></ul></li><li>Sign the receipt</li></ol>
  <blockquote>Storage is free for ${2 + i} days.</blockquote>`).join('');
