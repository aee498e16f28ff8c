// Line icons on a 24-unit grid, and drawn stand-ins for photographs.
"use strict";

function ring(x, y, radius) {
  const half = `a${radius} ${radius} 0 1 0`;
  return `M${x - radius} ${y}${half} ${2 * radius} 0${half} ${-2 * radius} 0`;
}

const ICONS = {
  add: "M12 5v14M5 12h14",
  back: "M20 12H5M11 5l-7 7 7 7",
  bank: "M3 9l9-5.5L21 9zM6 12.5V17M12 12.5V17M18 12.5V17M3 20.5h18",
  bell: "M4 18h16M6 18v-7a6 6 0 0 1 12 0v7M12 3v2M11 21h2",
  block: `${ring(12, 12, 9)}M6 6l12 12`,
  bluetooth: "M6 7l11 9.5L12 21V3l5 4.5L6 17",
  card: "M3 6h18v13H3zM3 10.5h18M7 15h3",
  chat: "M4 4h16v12H8l-4 4zM8 8.5h8M8 12h5",
  check: "M5 13l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  cloud: "M7 19a4.5 4.5 0 0 1-.5-9 6 6 0 0 1 11.5 1 4 4 0 0 1 0 8zM9.5 13.5l2 2 3.5-4",
  edit: "M4 20v-4L16 4l4 4L8 20zM13 7l4 4",
  gear: `${ring(12, 12, 3)}M10 2.5h4l.5 3 2 1.1 2.8-1.1 2 3.5-2.4 1.9v2.2l2.4 1.9-2 3.5
    -2.8-1.1-2 1.1-.5 3h-4l-.5-3-2-1.1-2.8 1.1-2-3.5 2.4-1.9v-2.2L2.7 9l2-3.5 2.8 1.1 2-1.1z`,
  heart: "M12 20l-7.2-7.3a4.7 4.7 0 0 1 7.2-6 4.7 4.7 0 0 1 7.2 6z",
  house: "M4 10l8-6.5 8 6.5v10h-5.5v-6h-5v6H4z",
  image: `M4 4h16v16H4zM4 17l5-5 4 4 2.5-2.5L20 18${ring(15.5, 8.5, 0.7)}`,
  info: `${ring(12, 12, 9)}M12 11.5v5M12 7.7v.1`,
  key: `${ring(7, 12, 4)}M11 12h10v3.5M17 12v2.5`,
  lock: "M5 10h14v11H5zM8 10V7a4 4 0 0 1 8 0v3M12 14.5v2",
  mail: "M3 5h18v14H3zM3 7l9 6 9-6",
  mobile: "M7 2.5h10v19H7zM11 18h2",
  people: `${ring(9, 8, 3.2)}M2.5 19.5c0-7 13-7 13 0zM16 5c3.5.8 3.5 5.2 0 6M18 14.5c2 .7 3.5 2.3 3.5 5H19`,
  person: `${ring(12, 8, 3.8)}M4.5 20c0-7 15-7 15 0z`,
  pin: `M12 21.5c-4.5-4.5-7-8-7-11.5a7 7 0 0 1 14 0c0 3.5-2.5 7-7 11.5z${ring(12, 10, 2)}`,
  plane: "M12 3v17M3 15l9-6 9 6M8.5 21l3.5-2 3.5 2",
  restore: "M4 5v5h5M4.5 10a8 8 0 1 1 .5 6",
  selectAll: "M2 13l4.5 4.5L16 7M12 16.5l1 1L22.5 7",
  send: "M4 4.5L21 12 4 19.5 6.5 12zM7 12h6",
  shield: "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6zM9 12l2.2 2.2L15 10",
  sound: "M4 9.5h3.5L12 5v14l-4.5-4.5H4zM15.5 9.5a4 4 0 0 1 0 5M18 6a9 9 0 0 1 0 12",
  trash: "M4 6.5h16M9.5 6V3.5h5V6M6 7v13.5h12V7M10 11v5.5M14 11v5.5",
  warning: "M12 3.5L22 20.5H2zM12 10v4.5M12 17.4v.1",
  wifi: "M2.5 9a14 14 0 0 1 19 0M6 12.7a9 9 0 0 1 12 0M9.3 16.2a4.2 4.2 0 0 1 5.4 0M12 19.5v.1",
};

function iconSvg(name) {
  if (!ICONS[name]) throw new Error(`There is no icon '${name}'`);
  return `<svg class="line" viewBox="0 0 24 24"><path d="${ICONS[name]}"/></svg>`;
}

function statusSvg() {
  return `<svg viewBox="0 0 56 16" width="56" height="16" fill="currentColor">
    <path d="M9 15L0 4.5a14 14 0 0 1 18 0zM22 15L36 1v14zM44 2.5h2V1h4v1.5h2V15h-8z"/></svg>`;
}

/** A landscape that follows from a number. Flat colours keep the screenshots small. */
function sceneSvg(number) {
  const { between, pick } = randomStream(`${number} scene`);
  const [sky, sun, land] = pick([
    ["#a8d8f5", "#fff6c9", 130],
    ["#ffc9a0", "#fff1d6", 15],
    ["#cfe6ee", "#ffffff", 205],
    ["#f6c1d0", "#fff4e0", 275],
    ["#fbe7a8", "#ffffff", 85],
  ]);
  const peaks = [0, 22, 45, 70, 100].map((x, place) => `${x} ${between(32, 46) + (place % 2 ? 0 : 16)}`);
  const slope = `${between(62, 80)}Q50 ${between(55, 85)} 100 ${between(62, 80)}`;
  return `<svg viewBox="0 0 100 100" preserveAspectRatio="xMidYMid slice">
    <path fill="${sky}" d="M0 0h100v100H0z"/>
    <circle fill="${sun}" cx="${between(18, 82)}" cy="${between(18, 30)}" r="9"/>
    <path fill="hsl(${land} 25% 55%)" d="M0 100L${peaks.join("L")}V100z"/>
    <path fill="hsl(${land} 32% 36%)" d="M0 100V${slope}V100z"/></svg>`;
}
