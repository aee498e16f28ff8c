// Writes the views on the screen as `uiautomator dump` does: one window, only what shows, clipped.
"use strict";

function dump(root, appPackage) {
  const nodes = dumpChildren([root], document.body.getBoundingClientRect(), appPackage, "  ");
  const declaration = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
  return [declaration, '<hierarchy rotation="0">', ...nodes, "</hierarchy>", ""].join("\n");
}

function dumpChildren(elements, clip, appPackage, indent) {
  return [...elements]
    .filter((element) => element.androidClass)
    .flatMap((element, index) => {
      const box = clipped(element.getBoundingClientRect(), clip);
      if (box.right - box.left < 1 || box.bottom - box.top < 1) return [];
      const attributes = Object.entries(nodeAttributes(element, index, box, appPackage));
      const tag = `${indent}<node ${attributes.map(([name, value]) => `${name}="${escaped(value)}"`).join(" ")}`;
      const children = dumpChildren(element.children, box, appPackage, `${indent}  `);
      return children.length ? [`${tag}>`, ...children, `${indent}</node>`] : [`${tag} />`];
    });
}

function nodeAttributes(element, index, box, appPackage) {
  const { id = "", text = "", description = "", tap, hold, checked, disabled, thirdParty } = element.props;
  const scrollable = element.matches(".scroller") && element.scrollHeight > element.clientHeight;
  const pixels = (...lengths) => lengths.map((length) => Math.round(length * devicePixelRatio));
  return {
    index,
    text,
    "resource-id": !id || id.includes(":") ? id : `${appPackage}:id/${id}`,
    class: element.androidClass,
    package: appPackage,
    "content-desc": description,
    checkable: checked !== undefined,
    checked: Boolean(checked),
    clickable: Boolean(tap),
    enabled: !disabled,
    focusable: Boolean(tap) || scrollable,
    focused: element.matches(".focused"),
    scrollable,
    "long-clickable": Boolean(hold),
    password: false,
    selected: false,
    bounds: `[${pixels(box.left, box.top)}][${pixels(box.right, box.bottom)}]`,
    ...(thirdParty && { "third-party": true }),
  };
}

function clipped(box, clip) {
  return {
    left: Math.max(box.left, clip.left),
    top: Math.max(box.top, clip.top),
    right: Math.min(box.right, clip.right),
    bottom: Math.min(box.bottom, clip.bottom),
  };
}

function escaped(value) {
  return String(value)
    .replace(/[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "?") // XML cannot hold these at all.
    .replace(/[&<>"\t\n\r]/g, (letter) => `&#${letter.codePointAt(0)};`);
}
