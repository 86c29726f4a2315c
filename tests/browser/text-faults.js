// Runs in the page, and lists the text that is cut off or printed over other text.

export function textFaults() {
  /** What lies over the page on purpose is compared only with itself. */
  const LAYERS = "dialog, .tip, .popup, .peek, .rows thead";
  const root = document.querySelector("dialog[open]") ?? document.body;
  const [faults, seen] = [[], []];
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [text, parent] = [node.data.trim(), node.parentElement];
    if (!text || !parent.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const range = document.createRange();
    range.selectNodeContents(node);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      // A line's box is higher than its letters.
      const box = { left, right, top: top + height / 4, bottom: bottom - height / 4 };
      if (right - left > 1 && clip(box, parent, text)) seen.push({ ...box, text, node, layer: parent.closest(LAYERS) });
    }
  }

  /** Narrows the box to what is in view, and says whether anything is left. */
  function clip(box, parent, text) {
    for (let element = parent; element !== document.body; element = element.parentElement) {
      const { overflowX, overflowY, textOverflow } = getComputedStyle(element);
      const frame = element.getBoundingClientRect();
      const isFrame = overflowX !== "visible" || element.matches("td, th, button");
      // A name may end in an ellipsis, if pointing at it gives the rest.
      const isShortened = textOverflow === "ellipsis" && element.title === text;
      if (isFrame && !isShortened && (box.left < frame.left - 1 || box.right > frame.right + 1)) {
        faults.push(`“${text}” runs out of its ${element.id || element.className || element.localName}`);
      }
      if (overflowY === "hidden" && (box.top < frame.top || box.bottom > frame.bottom)) faults.push(`“${text}” is cut`);
      if (overflowX !== "visible") {
        [box.left, box.right] = [Math.max(box.left, frame.left), Math.min(box.right, frame.right)];
        [box.top, box.bottom] = [Math.max(box.top, frame.top), Math.min(box.bottom, frame.bottom)];
      }
    }
    return box.bottom > box.top && box.right > box.left;
  }

  for (const [place, a] of seen.entries()) {
    for (const b of seen.slice(0, place)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const isOver = across > 1 && Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top);
      if (isOver && a.layer === b.layer && a.node !== b.node) faults.push(`“${a.text}” prints over “${b.text}”`);
    }
  }
  return [...new Set(faults)];
}
