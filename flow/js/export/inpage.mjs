// What runs in the page. Each function is sent there as its source, so it may use only those that SHARED lists.

import { contains, fold, isIn, pattern, whole, words, WORDS_SOURCE } from './words.mjs';
/** @import { Phrase } from './words.mjs' */

/** @type {(el: Element) => Node[]} As they are drawn, through shadow roots and slots. */
function drawnIn(el) {
  const assigned = el instanceof HTMLSlotElement ? el.assignedNodes() : [];
  return assigned.length ? assigned : [...(el.shadowRoot ?? el).childNodes];
}

/**
 * Returns a reader of what elements show: a line for each block, and a tab between cells.
 * @type {(splitsRuns?: boolean) => (el: Element) => string} With splitsRuns, a link or another colour begins a cell too.
 */
function textReader(splitsRuns = false) {
  /** @type {Map<Element, string>} */
  const known = new Map();
  /** @type {(el: Element) => string} */
  function read(el) {
    const style = getComputedStyle(el);
    if (style.display === 'none' || style.contentVisibility === 'hidden' || el.matches('select,textarea,iframe,canvas,video,audio,noscript')) return '';
    if (el.localName === 'br') return '\t';
    const shown = style.visibility === 'visible';
    const children = el.matches('details:not([open])') ? [...el.querySelectorAll(':scope > summary')] : drawnIn(el);
    let text = children.map(child => (child instanceof Element ? remembered(child) : child instanceof Text && shown ? child.data.replace(/\s+/g, ' ') : '')).join('');
    if (shown && el instanceof HTMLInputElement && /^(button|submit|reset)$/.test(el.type)) text = el.value;
    const outer = getComputedStyle(el.parentElement ?? el);
    if (style.display === 'table-row' || el.role === 'row') return `\n${text.replaceAll('\n', '\t')}\n`;
    if (style.display === 'inline' || style.display === 'contents') {
      const apart = splitsRuns && !el.matches('mark,b,strong,em,i,u') && (el.matches('a,button') || style.color !== outer.color || style.fontSize !== outer.fontSize);
      return apart ? `\t${text}\t` : text;
    }
    const inLine = /^(inline|table-cell)/.test(style.display) || style.float !== 'none' || (outer.display.includes('flex') && outer.flexDirection.startsWith('row'));
    return inLine ? `\t${text}\t` : `\n${text}\n`;
  }
  /** @type {(el: Element) => string} */
  const remembered = el => known.get(el) ?? known.set(el, read(el)).get(el) ?? '';
  return el => remembered(el).split('\n').map(line => line.split('\t').map(fold).filter(Boolean).join('\t')).filter(Boolean).join('\n');
}

/** The selector engine, for the ways of naming an element that Playwright has not got. */
function selectorEngine() {
  const ROWS = 'tr,li,article,[role=row],[role=listitem]';
  const CARD_TEXT = 400;
  const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading]';
  /** @type {(roles: string) => string} */
  const withRoles = roles => roles.split(' ').map(role => `[role=${role}]`).join();
  const FIELDS = `input,select,textarea,[contenteditable],${withRoles('checkbox combobox listbox radio searchbox slider spinbutton switch textbox')}`;
  const BUTTONS = `a[href],button,summary,${withRoles('button link menuitem menuitemcheckbox menuitemradio option tab checkbox radio switch')}`;
  const CONTAINERS = `article,aside,dialog,fieldset,figure,footer,form,header,main,nav,ol,section,table,ul,${withRoles('alertdialog dialog form grid group list listbox menu navigation radiogroup region search table tablist tabpanel toolbar tree')}`;

  /** @type {(el: Element) => Element[]} */
  const below = el => drawnIn(el).flatMap(child => (child instanceof Element ? [child, ...below(child)] : []));
  /** @type {(el: Element) => Element[]} */
  const above = el => (el.parentElement ? [el.parentElement, ...above(el.parentElement)] : []);
  /** @type {(el: Element) => boolean} */
  const isShown = el => el.checkVisibility({ visibilityProperty: true }) && el.getClientRects().length > 0;
  /** @type {(all: Element[], test: (el: Element) => unknown) => Element[]} */
  const prefer = (all, test) => (all.some(test) ? all.filter(test) : all);
  /** @type {(el: Element) => number} */
  const levelOf = el => Number(el.ariaLevel ?? /\d/.exec(el.localName)?.[0] ?? 2);

  /** @type {(heading: Element, textOf: (el: Element) => string) => Element} */
  function sectionOf(heading, textOf) {
    if (heading.matches('legend,caption')) return heading.parentElement ?? heading;
    const box = above(heading).find(el => textOf(el) !== textOf(heading) || el.querySelector(FIELDS));
    if (box && ![...box.querySelectorAll(HEADINGS)].some(other => other !== heading && isShown(other) && levelOf(other) <= levelOf(heading))) return box;
    throw new Error(`The section under "${textOf(heading)}" has no element of its own: name its container in another way.`);
  }

  /** @type {(root: Element | Document, body: string) => Element[]} */
  function queryAll(root, body) {
    const [mode, kind, text, all] = /** @type {[string, Phrase['kind']?, string?, 'all'?]} */ (JSON.parse(`[${body}]`));
    const scope = root instanceof Document ? root.documentElement : root;
    const [textOf, cellsOf] = [textReader(), textReader(true)];
    const wanted = { contains, pattern, whole, words }[kind ?? 'pattern'](text ?? '');

    /** @type {(el: Element) => string[]} */
    function namesOf(el) {
      const labels = [...(/** @type {HTMLInputElement} */ (el).labels ?? []), ...el.querySelectorAll(':scope > legend, :scope > caption')];
      const pointedAt = el.getAttribute('aria-labelledby')?.split(/\s+/).map(id => document.getElementById(id)?.textContent).join(' ');
      const contents = [...labels, ...(el.matches(BUTTONS) ? [el] : [])].map(each => textOf(each) || each.querySelector('[alt]')?.getAttribute('alt'));
      return [...contents, pointedAt, ...['aria-label', 'placeholder', 'title', 'alt'].map(name => el.getAttribute(name))].map(name => fold(name ?? '')).filter(Boolean);
    }
    /** @type {(el: Element) => boolean} */
    const isNamed = el => namesOf(el).some(name => wanted.test(name));
    /** @type {(el: Element) => boolean} */
    const says = el => (kind === 'whole' ? wanted.test(fold(textOf(el))) : isIn(wanted, textOf(el)));
    /** @type {(el: Element) => boolean} As "Ann" does in "Mary <b>Ann</b>". */
    const readsOn = el => el.matches('mark,b,strong,em,i,u') && [el.previousSibling, el.nextSibling].some(node => node instanceof Text && /[\p{L}\p{N}]/u.test(node.data));

    /** @returns {Element[]} The smallest elements that show the text, or the controls that they are part of. */
    function showing() {
      const holders = [scope, ...below(scope)].filter(el => (kind === 'whole' ? (says(el) || isIn(wanted, cellsOf(el))) : says(el)) && isShown(el));
      const outer = new Set(holders.flatMap(el => [el.parentElement, /** @type {ShadowRoot | null} */ (el.parentNode)?.host, el.assignedSlot]));
      return holders.filter(el => !outer.has(el) && !(kind === 'whole' && readsOn(el))).flatMap(el => {
        const holder = el.closest(`${BUTTONS},label`);
        if (holder && kind === 'whole' && !says(holder)) return [];
        const control = holder instanceof HTMLLabelElement ? holder.control : null;
        return control && isShown(control) ? control : holder ?? el;
      });
    }
    /** @type {(found: Element[]) => Element[]} */
    function ranked(found) {
      const inOrder = [scope, ...below(scope)].filter(Set.prototype.has, new Set(found));
      // A dialog takes its name from its title. They are one match, not two.
      const distinct = inOrder.filter(el => el.matches(`${BUTTONS},${FIELDS}`) || !inOrder.some(inner => inner !== el && el.contains(inner)));
      if (all) return distinct;
      const exact = prefer(distinct, el => kind !== 'pattern' && [fold(textOf(el)), ...namesOf(el)].some(each => whole(wanted.text).test(each)));
      return prefer(prefer(exact, el => el.matches(`${BUTTONS},${FIELDS}`)), el => el.closest(':modal,[aria-modal=true]'));
    }
    /** @returns {Element | undefined} A row or an item, else a card among its like, else what holds the nearest other text. */
    function row() {
      const around = above(scope).filter(el => !el.matches('html,body') && !el.querySelector(ROWS) && textOf(el) !== textOf(scope) && textOf(el).length <= CARD_TEXT);
      /** @type {(el: Element) => boolean} */
      const hasTwin = el => [el.previousElementSibling, el.nextElementSibling].some(other => other?.localName === el.localName && other.className === el.className);
      return scope.closest(ROWS) ?? around.find(hasTwin) ?? around[0];
    }
    /** @type {(el: Element | undefined) => boolean} */
    const hasCell = el => !!el && (isIn(wanted, cellsOf(el)) || isIn(wanted, textOf(el)) ||
      [...el.querySelectorAll('input,img')].some(each => each !== scope && isShown(each) && wanted.test(each instanceof HTMLInputElement ? each.value : each.getAttribute('alt') ?? '')));
    const withName = () => below(scope).filter(el => isNamed(el) && isShown(el));

    /** @type {Record<string, () => Element[]>} */
    const modes = {
      text: () => ranked(showing()),
      name: () => ranked(withName()),
      any: () => ranked([...withName(), ...showing()]),
      label() {
        const found = below(scope).filter(el => isNamed(el) && el.matches(`${FIELDS},[aria-label],[aria-labelledby]`));
        return all ? found : prefer(prefer(found, isShown), el => el.matches(FIELDS));
      },
      field: () => [scope].filter(el => el.matches(FIELDS)),
      summary: () => below(scope).filter(el => el.matches('summary:not([role])') && (!kind || isNamed(el)) && isShown(el)),
      container() {
        const boxes = withName().filter(el => el.matches(CONTAINERS));
        const headings = below(scope).filter(el => el.matches(HEADINGS) && isShown(el) && says(el));
        return boxes.length ? boxes : headings.length ? headings : modes.any();
      },
      section: () => [scope.closest(`${HEADINGS},legend,caption`)].map(heading => (heading ? sectionOf(heading, textOf) : scope)),
      named: () => [scope].filter(el => isNamed(el) || says(el)),
      saying: () => [scope].filter(says),
      row: () => [scope].filter(() => hasCell(row())),
    };
    return modes[mode]();
  }
  return { queryAll, query: (/** @type {Element} */ root, /** @type {string} */ body) => queryAll(root, body)[0] };
}

/** @param {(text: string) => void} report It gets each text that the page writes once it has loaded. */
function watchText(report) {
  addEventListener('DOMContentLoaded', () => new MutationObserver(changes => {
    const nodes = changes.flatMap(change => (change.type === 'characterData' ? [change.target] : [...change.addedNodes]));
    const written = new Set(nodes.flatMap(node => (node instanceof Element ? node : node.textContent?.trim() ? node.parentElement ?? [] : [])));
    const text = [...written].filter(el => el.checkVisibility()).map(textReader()).join('\n');
    if (text.trim()) report(text);
  }).observe(document, { subtree: true, childList: true, characterData: true }));
}

const SHARED = [WORDS_SOURCE, drawnIn, textReader].join('\n');

export const ENGINE = `(() => { ${SHARED} return (${selectorEngine})(); })()`;
export const TEXT_WATCHER = `(() => { ${SHARED} (${watchText})(text => webagentWrote(text)); })()`;
export const blocksOf = /** @type {(el: Element) => string} */ (new Function('el', `${SHARED} return textReader()(el);`));
