// Makes the Save button report on the text that read returns. A test learns what the editor itself holds from window.held.
export function onSave(read, held = read) {
  window.held = held;
  document.querySelector('#save').addEventListener('click', () => {
    document.querySelector('#saved').textContent = `Saved ${read().trimEnd().split('\n').length} lines.`;
  });
}
