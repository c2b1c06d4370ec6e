// A code editor draws its own lines, and takes its keys through a field that nobody can see. The two are one control.

import { areaOf, childrenOf, closest, isShown } from './dom.js';
import { isField } from './kinds.js';

/** @typedef {{frame: Element, sheet: Element}} CodeEditor The sheet is the part of the frame that shows the text. */

/** @type {(el: Element) => boolean} */
function isUnseenField(el) {
  const takesKeys = el instanceof HTMLTextAreaElement || (Reflect.get(el, 'editContext') && !el.firstChild);
  if (!takesKeys || !el.parentElement) return false;
  const style = getComputedStyle(el);
  if (style.position !== 'absolute' || !isShown(el)) return false;
  const tiny = [el, el.parentElement].some(each => Math.min(each.clientWidth, each.clientHeight) <= 4);
  return tiny || !isField(el) || style.opacity === '0' || Number(style.zIndex) < 0;
}

/** @type {(el: Element) => CodeEditor | null} The editor that `el` feeds, if it is such a field. */
export function editorFedBy(el) {
  if (!isUnseenField(el)) return null;
  let levels = 3;
  const frame = closest(el.parentElement, each => levels-- <= 0 || (each.clientWidth >= 40 && each.clientHeight >= 12));
  if (!frame || levels < 0 || frame === document.body) return null;
  // Breadth first, since the sheet lies near the top and its lines are many.
  for (let queue = [frame], i = 0; i < Math.min(queue.length, 100); i++) {
    const each = queue[i];
    if (each !== el && !isField(each) && getComputedStyle(each).cursor === 'text' && areaOf(each.getBoundingClientRect()) > 100) return { frame, sheet: each };
    queue.push(...childrenOf(each, 20));
  }
  return null;
}

/** @type {(el: Element) => boolean} CodeMirror may also be typed into directly, and still draws only the lines in sight. */
export const isCodeEditor = el => !!editorFedBy(el) || el.matches('.cm-content[contenteditable=true],.CodeMirror-code[contenteditable=true]');

/** @type {(root: Document | ShadowRoot, known?: Element[] | null) => [frame: Element, field: Element][]} `known` holds at least its textboxes. */
export function codeEditorsIn(root, known) {
  const selector = 'textarea,[role=textbox]:empty';
  const fields = known?.filter(el => el.matches(selector) && el.getRootNode() === root) ?? [...root.querySelectorAll(selector)];
  // An editor may keep a second, read-only field for other purposes. The last of a frame's fields counts.
  return fields.sort((a, b) => Number(b.hasAttribute('readonly')) - Number(a.hasAttribute('readonly'))).flatMap(field => {
    const editor = editorFedBy(field);
    return editor ? [[editor.frame, field]] : [];
  });
}

/** @type {(editor: CodeEditor) => string} The lines that it has drawn, which need not be all that it holds. */
export function drawnCode({ sheet }) {
  /** @type {Map<number, string>} */
  const lines = new Map();
  const texts = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode()); ) {
    const parent = /** @type {Element} */ (node.parentElement);
    // The numbers of the lines lie beside them, and are no part of the text.
    const inGutter = /^\d+$/.test(node.nodeValue ?? '') && getComputedStyle(parent).position === 'absolute';
    const line = closest(parent, each => getComputedStyle(each).display === 'block');
    if (!line || inGutter || isField(parent) || !isShown(parent)) continue;
    const top = Math.round(line.getBoundingClientRect().top);
    lines.set(top, (lines.get(top) ?? '') + node.nodeValue);
  }
  return [...lines].sort(([a], [b]) => a - b).map(([, text]) => text.replaceAll('\u00a0', ' ').replace(/[\u200b\u200c]/g, '')).join('\n').trimEnd();
}
