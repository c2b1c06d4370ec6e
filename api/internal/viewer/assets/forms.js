// Sends the forms to the API, and shows what it holds against them.

import { complain, keepToken, post, Refusal, sentence } from './server.js';
import { steadily } from './steady.js';
import { allPassed } from './takeover.js';
import { watch } from './watch.js';

/** The filled-in fields of a form, as the API takes them. @param {HTMLFormElement} form @returns {Record<string, unknown>} */
function fieldsOf(form) {
  const inputs = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll('input, textarea, select')]);
  return Object.fromEntries(inputs.filter(input => (input.type === 'checkbox' ? input.checked : input.value.trim())).map(input => {
    if (input.type === 'checkbox') return [input.name, true];
    if (input.type === 'number') return [input.name, input.valueAsNumber];
    if ('list' in input.dataset) return [input.name, input.value.split(',').map(each => each.trim()).filter(Boolean)];
    return [input.name, input.value.trim()];
  }));
}

/** A key makes it safe to press Start again when the first reply was lost. Editing the form drops it. @type {WeakMap<HTMLFormElement, string>} */
const keys = new WeakMap();

/** @param {HTMLFormElement} form @param {object} [more] */
const send = (form, more) => post(form.dataset.to ?? '', { ...fieldsOf(form), ...more });

/** What each form does, by its data-does. One that returns true is spent, and takes no second try. @type {Record<string, (form: HTMLFormElement, button: HTMLButtonElement) => Promise<boolean>>} */
const forms = {
  async filter(form) {
    location.hash = `#/runs?${new URLSearchParams(/** @type {Record<string, string>} */ (fieldsOf(form)))}`;
    return false;
  },
  async start(form) {
    const key = keys.get(form) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
    keys.set(form, key);
    const run = await (await post('v1/runs', fieldsOf(form), { 'Idempotency-Key': key })).json();
    location.hash = `#/runs/${run.id}`;
    return true;
  },
  approve: async (form, button) => (await send(form, { approve: button.value === 'yes' })).ok,
  send: async form => (await send(form)).ok,
  async handBack(form) {
    await allPassed();
    return (await send(form)).ok;
  },
  async add(form) {
    await send(form, { add: true });
    form.reset();
    watch(); // It is no event until the model takes it up.
    return false;
  },
  async signIn(form) {
    keepToken(String(fieldsOf(form).token));
    watch();
    return false;
  },
};

/** @param {HTMLFormElement} form */
function clearFaults(form) {
  for (const note of form.querySelectorAll('.fault')) note.remove();
  for (const field of form.querySelectorAll('[aria-invalid]')) {
    field.removeAttribute('aria-invalid');
    field.removeAttribute('aria-describedby');
  }
}

/** Puts each fault under its field, and reports whether all had one. @param {HTMLFormElement} form @param {Refusal} refusal @returns {boolean} */
function showFaults(form, { faults }) {
  const placed = faults.filter(({ location = '', message }, i) => {
    const [, name = '', item] = location.match(/^body\.(\w+)(?:\[(\d+)\])?/) ?? [];
    const field = form.elements.namedItem(name);
    if (!(field instanceof HTMLElement) || !field.closest('label')) return false;
    const listed = fieldsOf(form)[name];
    const entry = item && Array.isArray(listed) && !message.includes(listed[Number(item)]) ? `“${listed[Number(item)]}”: ` : '';
    field.closest('label')?.after(Object.assign(document.createElement('p'), { id: `fault-${i}`, className: 'fault', role: 'alert', textContent: entry + sentence(message) }));
    field.setAttribute('aria-describedby', `fault-${i}`);
    field.closest('details')?.toggleAttribute('open', true);
    field.ariaInvalid = 'true';
    return true;
  });
  /** @type {HTMLElement | null} */ (form.querySelector('[aria-invalid]'))?.focus();
  return placed.length > 0 && placed.length === faults.length;
}

/** @param {HTMLFormElement} form @param {unknown} error */
function showFailure(form, error) {
  if (!(error instanceof Refusal)) complain(error);
  else if (error.status === 409 && /\/(approval|input)$/.test(form.dataset.to ?? '') && fieldsOf(form).id) complain(new Refusal(409, 'that question is no longer waiting, so nothing was sent'));
  else if (!showFaults(form, error)) complain(error);
}

addEventListener('submit', async event => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  // The forms of one question are one choice.
  const choice = form.closest('.question') ?? form;
  if (choice.ariaBusy) return;
  choice.ariaBusy = 'true';
  complain();
  try {
    if (await forms[form.dataset.does ?? ''](form, /** @type {HTMLButtonElement} */ (event.submitter))) return;
  } catch (error) {
    steadily(() => {
      clearFaults(form);
      showFailure(form, error);
    });
  }
  choice.ariaBusy = null;
});

addEventListener('input', event => {
  const { form } = /** @type {HTMLInputElement} */ (event.target);
  if (form) keys.delete(form);
});
