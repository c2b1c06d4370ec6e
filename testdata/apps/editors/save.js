// Makes the Save button report on the text that read returns.
export function onSave(read) {
  document.querySelector('#save').addEventListener('click', () => {
    document.querySelector('#saved').textContent = `Saved ${read().trimEnd().split('\n').length} lines.`;
  });
}
