// What every module needs of the page.

/** @param {string} selector @returns {HTMLElement} */
export const find = selector => /** @type {HTMLElement} */ (document.querySelector(selector));

/** Waits that long, and until somebody is looking. @param {number} milliseconds */
export async function rest(milliseconds) {
  await new Promise(resolve => setTimeout(resolve, milliseconds));
  if (document.hidden) await new Promise(resolve => document.addEventListener('visibilitychange', resolve, { once: true }));
}
