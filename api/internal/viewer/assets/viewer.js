// Fetches the view that the address names, keeps it up to date, and sends its forms to the API.

const TOKEN = 'webagent-token';
const RETRY_MS = 2000;

/** @param {string} selector @returns {HTMLElement} */
const find = selector => /** @type {HTMLElement} */ (document.querySelector(selector));

/** The server's views are the only markup that the page accepts. @type {{createHTML(html: string): string} | undefined} */
const policy = /** @type {any} */ (window).trustedTypes?.createPolicy('view', { createHTML: (/** @type {string} */ html) => html });

class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} [options] @returns {Promise<Response>} */
async function request(path, options) {
  const token = localStorage.getItem(TOKEN);
  const response = await fetch(path, { ...options, headers: { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) } });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail ?? `the server answered ${response.status}`);
}

/** @param {string} path @param {object} body @returns {Promise<Response>} */
const post = (path, body) => request(path, { method: 'POST', body: JSON.stringify(body) });

/** @param {unknown} [error] */
function complain(error) {
  const text = error instanceof Refusal ? error.message : 'the server cannot be reached.';
  find('#problem').textContent = error ? text[0].toUpperCase() + text.slice(1) : '';
}

/** The markup that each part arrived with, since the reader may have opened or filled in something since. @type {WeakMap<Element, string>} */
const arrived = new WeakMap();
/** The path of the view that is shown. */
let shown = '';

/** @param {string} html @returns {HTMLElement} */
function parse(html) {
  const template = document.createElement('template');
  template.innerHTML = policy?.createHTML(html) ?? html;
  const view = /** @type {HTMLElement} */ (template.content.firstElementChild);
  for (const time of view.querySelectorAll('time')) time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: 'short', timeStyle: 'medium' });
  for (const part of view.querySelectorAll('[data-part]')) arrived.set(part, part.innerHTML);
  return view;
}

/** Replaces a part, and keeps the reader's place in it. @param {Element} old @param {Element} fresh */
function replacePart(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const scrolled = [...old.querySelectorAll('[id]')].filter(each => each.scrollTop).map(each => ({ id: each.id, top: each.scrollTop }));
  for (const details of old.querySelectorAll('details[data-toggled]')) {
    const same = fresh.querySelector('details');
    same?.toggleAttribute('open', details.hasAttribute('open'));
    same?.toggleAttribute('data-toggled', true);
  }
  arrived.set(old, fresh.innerHTML);
  old.replaceChildren(...fresh.childNodes);
  for (const { id, top } of scrolled) document.getElementById(id)?.scrollTo({ top });
  if (focused) (document.getElementById(focused.id) ?? find('h1')).focus({ preventScroll: true });
}

/** @param {string} path @param {HTMLElement} view */
function present(path, view) {
  const before = document.querySelector('[aria-current=step]')?.id;
  document.title = `${view.dataset.title} – webagent`;
  find('#sign-out').hidden = !localStorage.getItem(TOKEN);
  if (path !== shown) {
    shown = path;
    find('main').replaceChildren(view);
    scrollTo(0, 0);
    /** @type {HTMLElement} */ (view.querySelector('[data-focus]') ?? view.querySelector('h1')).focus({ preventScroll: true });
  } else {
    for (const fresh of view.querySelectorAll('[data-part]')) {
      const old = find(`#${fresh.id}`);
      if (arrived.get(old) !== arrived.get(fresh)) replacePart(old, fresh);
    }
  }
  const entry = find('[aria-current=step]');
  if (entry && entry.id !== before) find('#entries').scrollTo({ top: entry.offsetTop - find('#entries').clientHeight / 2 });
}

/** Brings into sight what the address points at. @param {URLSearchParams} query */
function reveal(query) {
  const schema = document.getElementById(`at-${query.get('at')}`);
  schema?.toggleAttribute('open', true);
  schema?.querySelector('summary')?.focus({ preventScroll: true });
  schema?.scrollIntoView();
  if (query.has('step') && find('#step').getBoundingClientRect().top > innerHeight * 0.7) find('#step').scrollIntoView();
}

/** Waits that long, and until somebody is looking. @param {number} milliseconds */
async function rest(milliseconds) {
  await new Promise(resolve => setTimeout(resolve, milliseconds));
  if (document.hidden) await new Promise(resolve => document.addEventListener('visibilitychange', resolve, { once: true }));
}

/** @param {Refusal} refusal */
function showRefusal(refusal) {
  shown = '';
  if (refusal.status !== 401) {
    find('main').replaceChildren();
    complain(refusal);
    return;
  }
  complain(localStorage.getItem(TOKEN) && new Refusal(401, 'that is not this server’s token.'));
  localStorage.removeItem(TOKEN);
  present('token', /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ (find('#sign-in')).content.firstElementChild?.cloneNode(true)));
}

let watching = new AbortController();

/** Shows the view of the current address, for as long as it can change. The server holds a look back until there is an event after the last. */
async function watch() {
  watching.abort();
  const { signal } = (watching = new AbortController());
  const [, path = 'runs', search] = location.hash.match(/^#\/(runs(?:\/[\w-]+)?|start|api)(?:\?(.*))?$/) ?? [];
  const query = new URLSearchParams(search);
  // A list's form shows its filter, so another filter is another view.
  const name = path === 'runs' ? `runs?${query}` : path;
  for (let first = true, troubled = true; !signal.aborted; ) {
    try {
      const view = parse(await (await request(`viewer/${path}?${query}`, { signal })).text());
      if (troubled) complain();
      present(name, view);
      if (first) reveal(query);
      first = troubled = false;
      if (!view.dataset.pause) return;
      query.set('after', view.dataset.after ?? '');
      await rest(Number(view.dataset.pause));
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refusal && error.status < 500) return showRefusal(error);
      complain(error);
      troubled = true;
      query.delete('after');
      await rest(RETRY_MS);
    }
  }
}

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

/** What each form does, by its data-does. @type {Record<string, (form: HTMLFormElement, button: HTMLButtonElement) => unknown>} */
const forms = {
  filter: form => (location.hash = `#/runs?${new URLSearchParams(/** @type {Record<string, string>} */ (fieldsOf(form)))}`),
  start: async form => (location.hash = `#/runs/${(await (await post('v1/runs', fieldsOf(form))).json()).id}`),
  approve: (form, button) => post(form.dataset.to ?? '', { id: fieldsOf(form).question, approve: button.value === 'yes' }),
  send: form => post(form.dataset.to ?? '', fieldsOf(form)),
  async add(form) {
    // The API would take it for the answer.
    if (find('#answer')) throw new Refusal(409, 'answer the question first.');
    await post(form.dataset.to ?? '', fieldsOf(form));
    form.reset();
    find('#added').textContent = 'Sent. The model gets it with its next step.';
  },
  signIn(form) {
    // A header holds bytes, and the server compares them as UTF-8.
    localStorage.setItem(TOKEN, String.fromCharCode(...new TextEncoder().encode(String(fieldsOf(form).token))));
    watch();
  },
};

/** @param {string} path @param {string} name */
async function download(path, name) {
  const href = URL.createObjectURL(await (await request(path)).blob());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

addEventListener('submit', async event => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.ariaBusy) return; // A double click would start two runs.
  form.ariaBusy = 'true';
  complain();
  try {
    await forms[form.dataset.does ?? ''](form, /** @type {HTMLButtonElement} */ (event.submitter));
  } catch (error) {
    complain(error);
  }
  form.ariaBusy = null;
});

addEventListener('click', event => {
  const target = /** @type {HTMLElement} */ (event.target);
  // The next question's buttons may have come up under a double click.
  if (event.detail > 1 && target.closest('.question')) event.preventDefault();
  target.closest('summary')?.parentElement?.toggleAttribute('data-toggled', true);
  if (target.closest('a')?.getAttribute('href') === location.hash) watch();
  if (target.dataset.file) download(target.dataset.file, target.textContent).catch(complain);
  if (target.id === 'sign-out') {
    localStorage.removeItem(TOKEN);
    watch();
  }
});

addEventListener('input', event => /** @type {HTMLInputElement} */ (event.target).form?.querySelector('output')?.replaceChildren());

addEventListener('keydown', event => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || /** @type {Element} */ (event.target).matches('input:not([type=checkbox]), textarea, select, .graph')) return;
  find(`[aria-keyshortcuts="${CSS.escape(event.key)}"][href]`)?.click();
});

addEventListener('hashchange', watch);
watch();
