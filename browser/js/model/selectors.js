// What a selector asks of an element by name, which is quick to look up.

/**
 * A name is a tag, `.class`, `#id` or `[attribute`, in lower case and escaped as in a selector.
 * @typedef {object} Selector
 * @property {string} text
 * @property {string} subject A class, id or attribute that every element it selects has, or ''.
 * @property {string[]} needs Tags and classes that the page must hold for it to select anything.
 */

const IDENTIFIER = String.raw`(?:[-\w\u0080-\uffff]|\\[0-9a-f]{1,6} ?|\\.)+`;
const TOKEN = new RegExp(String.raw`"(?:\\.|[^"\\])*"|(?:::?|[.#[])?${IDENTIFIER}\|?|.`, 'gis');

/**
 * Splits a selector list, as the browser writes one. Those that select a pseudo-element are left out.
 * @type {(list: string) => Selector[]}
 */
export function selectorsIn(list) {
  /** @type {Selector[]} */
  const selectors = [];
  let [text, depth] = ['', 0];
  /** @type {string[]} */
  let names = [];
  let lastCompound = 0;
  for (const token of [...list.match(TOKEN) ?? [], ',']) {
    if (!depth && token === ',') {
      const own = names.slice(lastCompound);
      const subject = own.find(name => name[0] === '.') ?? own.find(name => /^(#|\[(?!class$))/.test(name)) ?? '';
      if (!own.some(name => name.startsWith('::'))) selectors.push({ text: text.trim(), subject, needs: names.filter(name => !/^[#[:]/.test(name)) });
      [text, names, lastCompound] = ['', [], 0];
      continue;
    }
    text += token;
    if (!depth && /^[ >+~]$/.test(token)) lastCompound = names.length;
    // A name with a namespace is passed over, which only makes the selector seem to ask for less.
    else if (!depth && !/^[*&|[(]$|\|$/.test(token)) names.push(token.toLowerCase());
    if (token === '(' || token[0] === '[') depth++;
    else if (token === ')' || token === ']') depth--;
  }
  return selectors;
}

/** @type {(kind: '' | '.' | '#' | '[', name: string) => string} */
export const asName = (kind, name) => kind + (/^[a-z][-\w]*$/i.test(name) ? name : CSS.escape(name)).toLowerCase();
