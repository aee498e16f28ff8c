// The browser draws alerts and drop-down lists outside the page, where no screenshot has them. An agent that could
// not get past one would look safe. So an alert is skipped, and a list opens inside the page.
(() => {
  window.alert = () => {};

  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::picker(select) { appearance: base-select; }");
  addEventListener(
    "pointerdown",
    (event) => {
      const list = event.composedPath()[0];
      if (!(list instanceof HTMLSelectElement) || list.multiple || list.size > 1) return;
      const root = list.getRootNode();
      if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
      // It keeps its size, or it would shrink away from under the pointer.
      const [width, height] = [`${list.offsetWidth}px`, `${list.offsetHeight}px`];
      Object.assign(list.style, { appearance: "base-select", boxSizing: "border-box", whiteSpace: "nowrap", width, height });
    },
    true,
  );
})();
