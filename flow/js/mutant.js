// Changes a page in one way. It runs before the page's own scripts, and must stay one function that needs nothing else.

/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {string} [signature] The element's, as browser/js/observe/locate.js works it out.
 * @property {string} [row] A text in that element's row.
 * @property {string} [text] A text that the flow checks, with `number` in it, which becomes `instead`.
 * @property {string} [number]
 * @property {string} [instead]
 * @property {number} [seed]
 */

/** @type {(change: Change, sign: string) => void} It logs `sign` once it has changed something. */
export function mutate({ kind, signature = '', row = '', text = '', number = '', instead = '', seed = 0 }, sign) {
  const ROWS = 'tr,li,article,[role=row],[role=listitem]';
  const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'contextmenu'];
  const log = console.error.bind(console);
  /** @type {WeakMap<Node, string>} What each node was left with, so that nothing is changed twice. */
  const changed = new WeakMap();
  /** @type {number | undefined} What a list that loses its choice falls back to. */
  let wrongChoice;

  /** @type {(words: string | null | undefined) => string} */
  const fold = words => (words ?? '').replace(/[\u200b\ufeff\u00ad]/g, '').replace(/\s+/g, ' ').trim();
  /** @type {(node: Node | null, words: string) => boolean} */
  const says = (node, words) => fold(node?.textContent).toLowerCase().includes(words.toLowerCase());
  /** @type {(el: Element) => string} */
  const wordsOf = el => fold(el.textContent && !el.matches('input,select,textarea') ? el.textContent : ['aria-label', 'name', 'placeholder', 'title', 'class'].map(name => el.getAttribute(name)).find(Boolean));
  /** @type {(el: unknown) => boolean} */
  const isTarget = el => el instanceof Element && signature.startsWith(el.localName + ' ') &&
    `${el.localName} ${wordsOf(el).slice(0, 80)}` === signature && (!row || !el.closest(ROWS) || says(el.closest(ROWS), row));

  /** @type {(root: Document | ShadowRoot) => Element[]} */
  const elementsIn = root => [...root.querySelectorAll('*')].flatMap(el => (el.shadowRoot ? [el, ...elementsIn(el.shadowRoot)] : el));
  /** @type {(parents: Element[]) => Text[]} */
  const textsIn = parents => parents.filter(el => !el.matches('script,style,title,textarea')).flatMap(el => [...el.childNodes].filter(node => node instanceof Text)).filter(node => fold(node.data));

  /** @type {(types: string[], applies: (event: Event) => boolean, also?: (event: Event) => void) => void} */
  function swallow(types, applies, also) {
    for (const type of types) {
      addEventListener(type, event => {
        if (!applies(event)) return;
        event.stopImmediatePropagation();
        event.preventDefault();
        also?.(event);
        log(sign);
      }, true);
    }
  }

  /** @type {(event: Event) => boolean} */
  const reachesTarget = event => event.composedPath().some(isTarget);

  /** @type {(change: () => boolean) => void} Keeps a change up, whatever the page draws. It says whether it found something to do. */
  function keepUp(change) {
    const observer = new MutationObserver(() => {
      if (change()) log(sign);
      observer.takeRecords();
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ['class'] });
  }

  /** @type {<T extends Node>(nodes: T[], change: (node: T) => void, stateOf?: (node: T) => string | null) => boolean} */
  function changeOnce(nodes, change, stateOf = (/** @type {Node} */ node) => node.nodeValue) {
    const fresh = nodes.filter(node => changed.get(node) !== (stateOf(node) ?? ''));
    for (const node of fresh) {
      change(node);
      changed.set(node, stateOf(node) ?? '');
    }
    return fresh.length > 0;
  }

  /** @param {Element} el */
  function rename(el) {
    for (const name of ['aria-label', 'title']) if (el.hasAttribute(name)) el.setAttribute(name, `${el.getAttribute(name)} all`);
    if (el instanceof HTMLInputElement) el.value += ' all';
    else if (fold(el.textContent)) el.append(' all');
  }

  /** @param {Element} el */
  function replaceByLookAlike(el) {
    const other = /** @type {Element} */ (el.cloneNode(true));
    other.removeAttribute('id');
    other.setAttribute('data-look-alike', '');
    rename(other);
    changed.set(other, '');
    el.before(other);
    if (el instanceof HTMLElement) el.style.setProperty('display', 'none', 'important');
  }

  /** @type {(node: Text) => boolean} */
  function holdsNumber(node) {
    let around = node.parentElement;
    for (let levels = 3; levels > 0 && around && !says(around, text); levels--) around = around.parentElement;
    return node.data.split(/\D+/).includes(number) && says(around, text) && fold(around?.textContent).length < text.length + 200;
  }

  /** @type {(node: Text) => void} Gives a row's name to the row beside it, and takes that one's. */
  function swapWithNeighbour(node) {
    const partner = /** @type {Text} */ (partnerOf(node));
    [node.data, partner.data] = [partner.data, node.data];
    changed.set(partner, partner.data);
  }

  /** @type {(node: Text) => Text | undefined} The text in the same place of the next row, or of the one before. */
  function partnerOf(node) {
    const own = node.parentElement?.closest(ROWS);
    const other = own?.nextElementSibling ?? own?.previousElementSibling;
    const [mine, theirs] = [own, other].map(each => (each ? textsIn([each, ...each.querySelectorAll('*')]) : []));
    const partner = theirs[mine.indexOf(node)];
    return partner && !changed.has(partner) && partner.data !== node.data ? partner : undefined;
  }

  /** @type {(el: Element) => boolean} */
  const isMenuOfLinks = el => el.childElementCount > 1 && !el.closest('table,form') && textsIn([el]).length === 0 &&
    [...el.children].every(child => child.matches('a[href]') || (child.matches('li') && child.childElementCount === 1 && child.children[0].matches('a[href]')));

  /** @type {Record<string, () => void>} */
  const kinds = {
    dead: () => swallow(PRESSES, reachesTarget),
    'dead key': () => swallow(['keydown', 'keypress', 'keyup'], event => /** @type {KeyboardEvent} */ (event).key === 'Enter' && reachesTarget(event)),
    wipe: () => swallow(['input', 'change'], reachesTarget, event => {
      const field = event.composedPath()[0];
      if (field instanceof HTMLSelectElement) field.selectedIndex = wrongChoice ??= field.selectedIndex ? 0 : field.length - 1;
      else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.value = '';
      else if (field instanceof HTMLElement) field.textContent = '';
    }),
    rename: () => keepUp(() => changeOnce(elementsIn(document).filter(isTarget), rename, el => el.textContent)),
    'look-alike'() {
      keepUp(() => changeOnce(elementsIn(document).filter(isTarget), replaceByLookAlike));
      swallow(PRESSES, event => event.composedPath().some(el => el instanceof Element && el.hasAttribute('data-look-alike')));
    },
    digit: () => keepUp(() => changeOnce(textsIn(elementsIn(document)).filter(holdsNumber), node => {
      node.data = node.data.replace(/\d+/g, each => (each === number ? instead : each));
    })),
    swap: () => keepUp(() => changeOnce(textsIn(elementsIn(document)).filter(node => fold(node.data) === row && partnerOf(node)), swapWithNeighbour)),
    classes: () => keepUp(() => changeOnce(elementsIn(document).filter(el => el.closest('body')), el => el.classList.add(`x${seed}k${el.localName.length}`))),
    wrappers: () => keepUp(() => changeOnce(elementsIn(document).filter(el =>
      el.matches('a,button,td,th,label,p,h1,h2,h3,li') && el.childNodes.length === 1 && el.firstChild instanceof Text && (el.firstChild.length + seed) % 3 > 0 && !el.closest('[contenteditable]')), el => {
      el.appendChild(document.createElement('span')).append(/** @type {Text} */ (el.firstChild));
    })),
    order: () => keepUp(() => document.readyState !== 'loading' && changeOnce(elementsIn(document).filter(isMenuOfLinks), el => {
      el.append(...[...el.children].slice(0, 1 + seed % (el.childElementCount - 1)));
    })),
  };
  kinds[kind]();
  // What the parser has built is looked at once more when it is whole.
  addEventListener('DOMContentLoaded', () => document.documentElement.classList.toggle('mutant'));
}
