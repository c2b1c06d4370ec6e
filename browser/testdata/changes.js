// Builds a random page from a seed, and changes it at random. model_test.go runs it.

let state = Number(new URLSearchParams(location.search).get('seed'));
const random = () => (state = (state * 48271 + 1) % 2147483647) / 2147483647;
const below = count => Math.floor(random() * count);
const pick = items => items[below(items.length)];

const CLASSES = ['a', 'b', 'c', 'Big', 'md:x', 'toast', 'ad'];
const anyClass = () => '.' + CSS.escape(pick(CLASSES));
const anyName = () => pick([anyClass, anyClass, anyClass, () => pick(['p', 'li', 'span', 'tr']), () => '[data-on]', () => '#n' + below(9)])();
const anySelector = () => pick([
  () => anyName(),
  () => `${anyName()} ${anyName()}`,
  () => `${anyName()} + ${anyName()}`,
  () => `${anyName()} > :nth-child(${1 + below(3)})`,
  () => `:checked ~ ${anyName()}`,
  () => `${anyName()}:hover > *`,
  () => `${anyName()}:has(:checked, :focus)`,
  () => `:target ${anyName()}`,
  () => `:is(${anyName()}, ${anyName()}):not(${anyName()})`,
  () => `${anyName()}:empty + *`,
  () => `#long > :nth-child(${1 + below(400)})`,
])();
const anyStyle = () => pick([
  'display: none', 'display: none', 'display: block', 'display: contents', 'visibility: hidden', 'visibility: visible', 'display: var(--shown, block)',
  '--shown: none', 'content-visibility: hidden', 'position: fixed; top: 40px', 'position: absolute; top: 90px', 'position: sticky; top: 0', 'position: relative; top: -3000px',
  'float: right; height: 2000px',
]);
const anyRule = () => pick([
  () => `${anySelector()} { ${anyStyle()} }`,
  () => `${anySelector()} { ${anyStyle()} }`,
  () => `@media (max-width: 900px) { ${anySelector()} { ${anyStyle()} } }`,
  () => `${anyName()} { & > ${anyName()} { ${anyStyle()} } }`,
])();

let words = 0;
const anyText = () => pick(['Saved', 'Saved', ' ', `word ${words++}`, `word ${words++}`]);

function anyElement(depth) {
  const tag = pick(['div', 'div', 'p', 'span', 'li', 'button', 'input', 'input', 'details', 'dialog', 'section']);
  const el = document.createElement(tag);
  if (below(2)) el.className = pick(CLASSES);
  if (!below(6)) el.id = 'n' + below(9);
  if (!below(25)) el.popover = 'manual';
  if (tag === 'input') return Object.assign(el, { type: pick(['text', 'checkbox']) });
  if (tag === 'details') el.innerHTML = '<summary>More</summary>';
  for (let count = below(4); count >= 0; count--) el.append(depth && below(3) ? anyElement(depth - 1) : anyText());
  if (tag === 'section' && below(2)) addShadow(el);
  return el;
}

const roots = [];
function addShadow(host) {
  const root = host.attachShadow({ mode: pick(['open', 'closed']) });
  root.innerHTML = `<style>${anyRule()} :host(${anyClass()}) ::slotted(p) { display: none }</style><slot></slot><slot name=other>none</slot>`;
  root.append(anyElement(1));
  roots.push(root);
  host.dataset.host = '';
}

const all = selector => [document.body, ...roots].flatMap(root => [...root.querySelectorAll(`:is(${selector}):not(style, script, #long, #long *, #pane)`)]);
const any = (selector = '*') => pick(all(selector)) ?? document.createElement('input');
const anyRow = () => pick(document.querySelectorAll('#long > *'));
const textsIn = el => [...el.childNodes].filter(node => node instanceof Text);
const sheet = new CSSStyleSheet();
const removed = [];

const changes = {
  add: () => any('div, p, section').append(anyElement(2)),
  prepend: () => document.body.prepend(anyElement(2)),
  remove: () => removed[removed.push(any()) - 1].remove(),
  bringBack() {
    const el = removed.pop() ?? anyElement(0);
    textsIn(el.lastElementChild ?? el).forEach(text => (text.data = anyText()));
    document.body.prepend(el);
  },
  move: () => document.body.prepend(any()),
  write: () => textsIn(any()).forEach(text => (text.data = anyText())),
  replaceText: () => (any('span, button').textContent = anyText()),
  toggleClass: () => pick([any(), any(), anyRow(), document.body]).classList.toggle(pick(CLASSES)),
  toggleAttribute: () => any().toggleAttribute(pick(['data-on', 'hidden', 'disabled', 'open'])),
  untilFound: () => any('div').setAttribute('hidden', 'until-found'),
  restyle: () => (pick([any(), anyRow()]).style.cssText = pick([anyStyle(), ''])),
  reslot: () => (any('[data-host] > *').slot = pick(['', 'other', 'neither'])),
  shadow: () => all('section:not([data-host])').slice(0, 1).forEach(addShadow),
  tick: () => all('[type=checkbox]').forEach(box => (box.checked = !below(3))),
  setValue: () => (any('[type=text]').value = anyText()),
  focus: () => any('input, button').focus({ preventScroll: true }),
  target: () => (location.hash = 'n' + below(9)),
  unfold: () => any('details').toggleAttribute('open'),
  popover: () => all('[popover]:not(dialog)').filter(el => el.isConnected).forEach(el => el.togglePopover()),
  animate: () => any().animate({ visibility: ['hidden', 'hidden'] }, { duration: 0, fill: 'forwards' }),
  stopAnimations: () => document.getAnimations().forEach(animation => animation.cancel()),
  addSheet: () => document.head.append(Object.assign(document.createElement('style'), { textContent: anyRule() })),
  switchSheet: () => [pick(document.styleSheets)].forEach(each => (each.disabled = !each.disabled)),
  replaceSheet: () => sheet.replaceSync(anyRule()),
  swapRule() {
    document.styleSheets[0].deleteRule(0);
    document.styleSheets[0].insertRule(anyRule(), document.styleSheets[0].cssRules.length);
  },
  scroll: () => scrollTo(0, below(2) * below(document.documentElement.scrollHeight)),
  scrollPane: () => document.querySelector('#pane').scrollTo(0, below(2000)),
  editRow: () => (anyRow().lastChild.textContent = anyText()),
  dropRow: () => anyRow().remove(),
  moveRow: () => anyRow().before(anyRow()),
};

/** Makes a few changes, and returns their names. */
window.change = () => Array.from({ length: 1 + below(3) }, () => {
  const name = pick(Object.keys(changes));
  changes[name]();
  return name;
}).join();
addEventListener('keydown', () => (window.latest = window.change()));

const rows = html => Array.from({ length: 400 }, (_, i) => html(i)).join('');
document.head.innerHTML = `<style>${Array.from({ length: 4 }, anyRule).join('\n')}</style>`;
document.adoptedStyleSheets = [sheet];
document.body.innerHTML = `<div id=pane style="height: 80px; overflow: auto">${'<div>in the pane</div>'.repeat(160)}</div>` + pick([
  () => `<table><thead><tr><th>Item<th>State<tbody id=long>${rows(i => `<tr><td>Row ${i}<td>open`)}</table>`,
  () => `<div id=long>${rows(i => `<div>Row ${i} <b>open</b></div> `)}</div>`,
  () => `<div id=long>${rows(i => `<div style="display: inline-block; width: 400px; height: ${20 + below(60)}px">Card ${i} <b>open</b></div>`)}</div>`,
])();
for (let count = 0; count < 10; count++) document.body.prepend(anyElement(3));
