// PDFs that a page shows within itself. The browser draws a placeholder for them.

/** @type {(el: Element) => string[]} The address of what an embed or an object shows, if that is a PDF. */
export function pdfIn(el) {
  const address = URL.parse(el.getAttribute(el.localName === 'embed' ? 'src' : 'data') || 'about:blank', el.baseURI);
  const isPdf = /pdf/i.test(el.getAttribute('type') ?? '') || /\.pdf$|^application\/pdf/i.test(address?.pathname ?? '');
  return isPdf && address && /^(https?|blob|data):$/.test(address.protocol) ? [address.href] : [];
}

/** @type {(address: string) => boolean} False for another origin's, to which such a link would take the tab. */
export function download(address) {
  if (!address.startsWith('data:') && URL.parse(address)?.origin !== origin) return false;
  Object.assign(document.createElement('a'), { href: address, download: '' }).click();
  return true;
}
