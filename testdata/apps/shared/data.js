// The same made-up trade data for every page.
export const ports = ['Antwerp', 'Auckland', 'Busan', 'Colombo', 'Durban', 'Felixstowe', 'Genoa', 'Hamburg', 'Houston', 'Jebel Ali',
  'Lagos', 'Mombasa', 'Osaka', 'Piraeus', 'Rotterdam', 'Santos', 'Shanghai', 'Singapore', 'Valencia', 'Vancouver'];

export const categories = {
  Fasteners: ['Hex bolts', 'Wing nuts', 'Steel rivets'],
  Plumbing: ['Copper pipe', 'Ball valves', 'Hose clamps', 'Water pumps'],
  Electrical: ['Cable reels', 'Fuse boxes', 'LED panels'],
  Timber: ['Oak planks', 'Plywood sheets', 'Pine beams'],
};
export const products = Object.values(categories).flat();
export const statuses = ['Pending', 'Packed', 'Shipped', 'Delivered', 'Cancelled'];
const notes = ['Keep dry', null, 'Fragile', null, null, 'Call before delivery', 'Held at customs'];

export const orders = count => Array.from({ length: count }, (_, i) => ({
  id: `ORD-${1001 + i}`,
  product: products[i * 5 % products.length],
  port: i % 9 === 4 ? null : ports[i * 7 % ports.length],
  status: statuses[(i * 3 + Math.floor(i / 7)) % statuses.length],
  quantity: 5 + i * 37 % 480,
  price: (250 + i * 731 % 9000) / 100,
  due: new Date(Date.UTC(2026, 2, 1 + i * 11 % 120)).toISOString().slice(0, 10),
  insured: i % 3 === 0,
  note: notes[i % notes.length],
}));

export const questions = [
  ['When do orders ship?', 'Orders placed before noon leave the warehouse on the next working day.'],
  ['Can I change the port?', 'Yes, until the container is sealed. A change costs 40 euros.'],
  ['What does insurance cover?', 'Loss and water damage, up to the value on the invoice.'],
];
