// Reports what is done to a page. It runs in a world of its own, where neither the page nor an agent sees it.
(() => {
  if (globalThis.witness) return;
  const witness = (globalThis.witness = { changes: 0, scrolls: 0 });
  const before = new WeakMap(); // what each field held before the typing that is under way
  let echo = null; // the browser's own click, which follows Enter in a form or a click on a label

  const listen = (type, handle) => addEventListener(type, (event) => handle(event, event.composedPath()[0]), true);
  const isField = (node) => node.isContentEditable || (node.matches?.("input, textarea") && "selectionStart" in node && !node.matches("[type=checkbox], [type=radio], [type=submit], [type=button], [type=reset], [type=image], [type=file]"));
  const valueOf = (node) => node.value ?? node.innerText;

  /** A script's click has no point, and a point in a frame is known only if the frame is of the same origin. */
  function pointOf(node, event) {
    const box = node.getBoundingClientRect();
    const isAimed = event && (event.clientX || event.clientY);
    let [x, y] = isAimed ? [event.clientX, event.clientY] : [box.left + box.width / 2, box.top + box.height / 2];
    for (let frame = window; frame !== top; frame = frame.parent) {
      if (!frame.frameElement) return {};
      const outer = frame.frameElement.getBoundingClientRect();
      [x, y] = [x + outer.left, y + outer.top];
    }
    return box.width && box.height ? { x, y } : {};
  }

  function report(input, node, event) {
    const name = node && (node.ariaLabel || node.labels?.[0]?.innerText || node.innerText || (!isField(node) && node.value) || node.name);
    const place = node && { ...pointOf(node, event), name: String(name || "").slice(0, 100), scroll: scrollY };
    noteInput(JSON.stringify({ ...input, ...place }));
  }

  function expectEcho(node) {
    echo = node;
    setTimeout(() => (echo = null));
  }

  listen("click", (event, node) => {
    if (echo && (echo === node || (echo === node.form && node.type === "submit"))) return;
    expectEcho(node.closest("label")?.control);
    if (event.detail < 2 && !node.closest("option")) report({ type: "click" }, node, event);
  });
  listen("dblclick", (event, node) => isField(node) || report({ type: "double_tap" }, node, event));
  listen("contextmenu", (event, node) => report({ type: "long_press" }, node, event));
  listen("wheel", (event) => event.deltaY && report({ type: "scroll", direction: event.deltaY > 0 ? "down" : "up" }));
  listen("focusin", (_, node) => isField(node) && before.set(node, valueOf(node)));
  listen("input", (_, node) => {
    if (!isField(node)) return;
    const [old, now] = [before.get(node) ?? "", valueOf(node)];
    const clear = !now.startsWith(old);
    const typed = clear ? now : now.slice(old.length);
    // The agent may sign in with a password of its own, and steps go to the judge and into reports.
    report({ type: "type", text: node.type === "password" ? "•".repeat(typed.length) : typed, clear }, node);
  });
  listen("change", (_, node) => {
    if (!node.matches?.("select")) return;
    report({ type: "type", text: [...node.selectedOptions].map((option) => option.label).join(", ") }, node);
  });
  listen("keydown", (event, node) => {
    const isChord = (event.ctrlKey || event.metaKey || event.altKey) && event.key.length === 1;
    if (event.key === "Enter" && !node.matches("a, button, summary, select, option, [type=submit], [type=button]")) {
      expectEcho(node.form);
      report({ type: "enter" });
    } else if (!isField(node) && !node.closest("select") && (isChord || /^(Escape|Delete|Backspace|[^ ])$/.test(event.key))) {
      const held = ["Control", "Meta", "Alt"].filter((key) => event.getModifierState(key));
      report({ type: "key", text: [...held, event.key].join("+") });
    }
  });

  listen("scroll", () => witness.scrolls++);
  new MutationObserver(() => witness.changes++).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
})();
