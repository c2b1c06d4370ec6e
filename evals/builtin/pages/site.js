// What each page has in common. A task's grader reads `record`, which outlasts a reload.

/** @type {Record<string, any>} */
const record = JSON.parse(localStorage.record ?? '{}');

/**
 * Adds to the record, and shows a message if there is one.
 * @param {Record<string, unknown>} facts
 * @param {string} [message]
 */
function keep(facts, message) {
  localStorage.record = JSON.stringify(Object.assign(record, facts));
  if (message) say(message);
}

/** @param {string} message */
function say(message) {
  byId('status').textContent = message;
}

/**
 * @param {string} id
 * @returns {any}
 */
function byId(id) {
  return document.getElementById(id);
}
