// Draws refs over their elements for a screenshot, and takes them away again.

/** @type {HTMLElement | null} */
let marksLayer = null;

/** @param {string[]} refs Those of other frames are ignored. */
function drawMarks(refs) {
  marksLayer = document.createElement('div');
  marksLayer.popover = 'manual'; // The top layer lies above even a modal dialog.
  marksLayer.style.cssText = 'all:initial;position:fixed;inset:0;pointer-events:none';
  const layer = marksLayer.attachShadow({ mode: 'closed' });
  for (const ref of refs) {
    const el = referents.get(Number(ref.slice(1)))?.node.deref();
    const box = el?.isConnected ? intersect(surfaceOf(el).getBoundingClientRect(), viewport()) : null;
    if (!el || !box || !areaOf(box) || !reaches(elementAt((box.left + box.right) / 2, (box.top + box.bottom) / 2), el)) continue;
    const outline = layer.appendChild(document.createElement('div'));
    outline.style.cssText = `position:fixed;box-sizing:border-box;border:1px solid #d6006f;left:${box.left}px;top:${box.top}px;` +
      `width:${box.right - box.left}px;height:${box.bottom - box.top}px`;
    const tag = outline.appendChild(document.createElement('span'));
    tag.textContent = ref;
    tag.style.cssText = `position:absolute;left:-1px;top:${box.top < 12 ? 0 : -12}px;padding:0 2px;background:#d6006f;color:#fff;font:bold 11px/12px sans-serif`;
  }
  unwatched(() => {
    document.documentElement.append(/** @type {HTMLElement} */ (marksLayer));
    marksLayer?.showPopover();
  });
}

function clearMarks() {
  unwatched(() => marksLayer?.remove());
  marksLayer = null;
}

/** @param {() => void} change One of ours, which is neither noise nor an effect. */
function unwatched(change) {
  collectMutations();
  change();
  mutations.takeRecords();
}
