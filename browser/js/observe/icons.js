// The last resort for a name: what the markup calls an icon, and the colour of a swatch.

import { clip, fold } from './text.js';

const ICON_VERBS = /\b(close|delete|remove|clear|cancel|edit|add|search|expand|collapse|next|previous|copy|download)\b/i;
/** Words of class names that tell no icon from another, or that change under the pointer. */
const ICON_FILLER = /\b(ui|icon|btn|button|widget|only|(corner|state) \w+)\b/gi;
/** @type {[number, string][]} Each hue's name, with the angle at which it ends. */
const HUES = [[15, 'red'], [45, 'orange'], [70, 'yellow'], [165, 'green'], [195, 'cyan'], [260, 'blue'], [295, 'purple'], [345, 'pink'], [361, 'red']];

/** @type {(el: Element) => string} */
export function iconName(el) {
  const icon = el.querySelector('[data-icon],[data-testid],use,img,i[class],svg[class],span[class]') ?? el;
  const file = (icon.getAttribute('href') ?? icon.getAttribute('src'))?.match(/([a-z][\w-]{2,30})(\.\w+)?$/i)?.[1];
  const called = icon.getAttribute('data-icon') ?? icon.getAttribute('data-testid') ?? file ?? icon.getAttribute('class') ?? el.getAttribute('id');
  const [inner, outer] = [called, el.getAttribute('class')].map(text => fold(text?.replace(/\S*\d\S*/g, '').replace(/[-_]+/g, ' ')));
  // An icon's classes may say only that it is an icon, and leave the meaning to those of its button.
  const words = fold(inner.replace(ICON_FILLER, '')) || fold(outer.replace(ICON_FILLER, '')) || inner;
  const name = fold([...new Set([swatchColour(el), ...words.split(' ')])].join(' '));
  // In a long list of classes, the one word that tells would be cut off.
  const verb = name.length > 40 && ICON_VERBS.exec(name.replace(/([a-z])([A-Z])/g, '$1 $2'))?.[0].toLowerCase();
  return verb || clip(name, 40);
}

/** @type {(el: Element) => string} Only a colour that was given to this very element says something about it. */
function swatchColour(el) {
  if (el.childElementCount || !(el instanceof HTMLElement || el instanceof SVGElement)) return '';
  const drawn = el instanceof SVGElement;
  if (!(drawn ? el.style.fill || el.getAttribute('fill') : el.style.backgroundColor || /^var\(/.test(el.style.background))) return '';
  const { fill, backgroundColor } = getComputedStyle(el);
  const [red, green, blue, alpha = 1] = /^rgba?\((.*)\)$/.exec(drawn ? fill : backgroundColor)?.[1].split(',').map(Number) ?? [0, 0, 0, 0];
  return alpha < 0.5 ? '' : colourName(red, green, blue);
}

/** @type {(red: number, green: number, blue: number) => string} */
function colourName(red, green, blue) {
  const most = Math.max(red, green, blue);
  if (most - Math.min(red, green, blue) < 24) return most < 56 ? 'black' : most > 232 ? 'white' : 'grey';
  const angle = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180 / Math.PI + 360) % 360;
  const hue = HUES.find(([end]) => angle < end)?.[1] ?? '';
  // These two are known by other names when they are dark.
  return most < 170 && hue === 'orange' ? 'brown' : most < 170 && hue === 'pink' ? 'purple' : hue;
}
