/** @type {(id: string) => HTMLInputElement} */
const byId = id => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {(starred: boolean) => Promise<Response>} */
const push = starred => fetch('/api/state', { method: 'PUT', body: JSON.stringify({ starred }) });

byId('today').textContent = new Date().toDateString();
byId('star').onclick = () => push(true);
byId('note').oninput = () => { byId('shown').innerHTML = byId('note').value; };
if (location.search !== '?silent') push(false);
