// Line icons on a 24-unit grid, and drawn stand-ins for photographs.
"use strict";

function ring(x, y, radius) {
  const half = `a${radius} ${radius} 0 1 0`;
  return `M${x - radius} ${y}${half} ${2 * radius} 0${half} ${-2 * radius} 0`;
}

const ICONS = {
  add: "M12 5v14M5 12h14",
  archive: "M3 4.5h18V9H3zM5 9v11h14V9M10 13h4",
  attachment: "M17 7v9.5a5 5 0 0 1-10 0V6a3.3 3.3 0 0 1 6.6 0v10a1.6 1.6 0 0 1-3.2 0V7.5",
  back: "M20 12H5M11 5l-7 7 7 7",
  bag: "M5 8h14l1 12.5H4zM8.5 11V7a3.5 3.5 0 0 1 7 0v4",
  bank: "M3 9l9-5.5L21 9zM6 12.5V17M12 12.5V17M18 12.5V17M3 20.5h18",
  bell: "M4 18h16M6 18v-7a6 6 0 0 1 12 0v7M12 3v2M11 21h2",
  block: `${ring(12, 12, 9)}M6 6l12 12`,
  bluetooth: "M6 7l11 9.5L12 21V3l5 4.5L6 17",
  boot: "M6 3.5h7v7l7.5 4v5.5h-16zM4.8 17h15.7M10.5 7H13M10.5 10H13",
  box: "M12 3l8.5 4.5v9L12 21l-8.5-4.5v-9zM3.5 7.5L12 12l8.5-4.5M12 12v9",
  calendar: "M4 5.5h16v15H4zM4 10h16M8 3v4M16 3v4M14.5 15.5h1v1h-1z",
  call: "M4 4h4.5l1.5 4.5-2.3 2a12 12 0 0 0 5.8 5.8l2-2.3 4.5 1.5V20C11 20.5 3.5 13 4 4z",
  card: "M3 6h18v13H3zM3 10.5h18M7 15h3",
  cart: `M2.5 4h3l2.5 11.5h10.5L21 7.5H6.5${ring(9, 19.5, 0.8)}${ring(17.5, 19.5, 0.8)}`,
  cast: "M3 8V5h18v14h-7M3 12a7 7 0 0 1 7 7M3 15.5A3.5 3.5 0 0 1 6.5 19M3 19h.1",
  chat: "M4 4h16v12H8l-4 4zM8 8.5h8M8 12h5",
  check: "M5 13l4.5 4.5L19 7",
  checkbox: "M4.5 4.5h15v15h-15z",
  checkboxOn: "M4.5 4.5h15v15h-15zM8 12.2l3 3 5-6",
  clock: `${ring(12, 12, 9)}M12 7v5.3l3.5 2`,
  close: "M6 6l12 12M18 6L6 18",
  cloud: "M7 19a4.5 4.5 0 0 1-.5-9 6 6 0 0 1 11.5 1 4 4 0 0 1 0 8zM9.5 13.5l2 2 3.5-4",
  coins: "M5 7c0-4 14-4 14 0s-14 4-14 0v10c0 4 14 4 14 0V7M5 12c0 4 14 4 14 0",
  contactCard: `M3 5h18v14H3z${ring(9, 10.5, 1.8)}M6 16c1-2 5-2 6 0M15 10h3M15 13.5h3`,
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  edit: "M4 20v-4L16 4l4 4L8 20zM13 7l4 4",
  folder: "M3 5h6.5l2 2.5H21V19H3z",
  folderMove: "M3 5h6.5l2 2.5H21V19H3zM8 13.2h7.5M13 10.5l2.7 2.7L13 16",
  gear: `${ring(12, 12, 3)}M10 2.5h4l.5 3 2 1.1 2.8-1.1 2 3.5-2.4 1.9v2.2l2.4 1.9-2 3.5
    -2.8-1.1-2 1.1-.5 3h-4l-.5-3-2-1.1-2.8 1.1-2-3.5 2.4-1.9v-2.2L2.7 9l2-3.5 2.8 1.1 2-1.1z`,
  globe: `${ring(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  headphones: "M4 14v-2a8 8 0 0 1 16 0v2M4 14h3.5v6H4zM16.5 14H20v6h-3.5z",
  heart: "M12 20l-7.2-7.3a4.7 4.7 0 0 1 7.2-6 4.7 4.7 0 0 1 7.2 6z",
  house: "M4 10l8-6.5 8 6.5v10h-5.5v-6h-5v6H4z",
  image: `M4 4h16v16H4zM4 17l5-5 4 4 2.5-2.5L20 18${ring(15.5, 8.5, 0.7)}`,
  inbox: "M4 4h16v16H4zM4 13.5h4.5c.5 4 6.5 4 7 0H20",
  info: `${ring(12, 12, 9)}M12 11.5v5M12 7.7v.1`,
  key: `${ring(7, 12, 4)}M11 12h10v3.5M17 12v2.5`,
  keypad: "M3 7h18v10H3zM7.5 12v.1M12 12v.1M16.5 12v.1",
  lamp: "M8.5 3.5h7L19 12H5zM12 12v8.5M8 20.5h8",
  laptop: "M5 5.5h14V16H5zM2 19h20",
  layers: "M12 4l9 5.5-9 5.5-9-5.5zM3.5 14.5L12 20l8.5-5.5",
  lock: "M5 10h14v11H5zM8 10V7a4 4 0 0 1 8 0v3M12 14.5v2",
  mail: "M3 5h18v14H3zM3 7l9 6 9-6",
  menu: "M4 6.5h16M4 12h16M4 17.5h16",
  mobile: "M7 2.5h10v19H7zM11 18h2",
  mug: "M4.5 6h12v10a3 3 0 0 1-3 3h-6a3 3 0 0 1-3-3zM16.5 8.5H18a3 3 0 0 1 0 6h-1.5",
  note: "M4.5 4h15v10l-6 6h-9zM19.5 14h-6v6M8 8.5h8M8 12h3",
  notebook: "M6 3h13.5v18H6zM3.5 7.5H8M3.5 12H8M3.5 16.5H8M12 8h4",
  page: "M5.5 3H14l4.5 4.5V21h-13zM9 12h6M9 16h6",
  people: `${ring(9, 8, 3.2)}M2.5 19.5c0-7 13-7 13 0zM16 5c3.5.8 3.5 5.2 0 6M18 14.5c2 .7 3.5 2.3 3.5 5H19`,
  person: `${ring(12, 8, 3.8)}M4.5 20c0-7 15-7 15 0z`,
  pin: `M12 21.5c-4.5-4.5-7-8-7-11.5a7 7 0 0 1 14 0c0 3.5-2.5 7-7 11.5z${ring(12, 10, 2)}`,
  plane: "M12 3v17M3 15l9-6 9 6M8.5 21l3.5-2 3.5 2",
  projector: `M2.5 8h19v9h-19zM6 17v2.5M18 17v2.5M6 12.5h3${ring(16, 12.5, 1.8)}`,
  pushpin: "M8 3.5h8M9.5 3.5V10l-3 4.5h11l-3-4.5V3.5M12 14.5V21",
  radioOff: ring(12, 12, 9),
  radioOn: `${ring(12, 12, 9)}${ring(12, 12, 4)}${ring(12, 12, 2.3)}${ring(12, 12, 0.8)}`,
  receipt: "M5.5 3h13v18l-3.2-2-3.3 2-3.3-2-3.2 2zM9 8h6M9 12h6",
  repeat: "M5 11V7h14M16 4l3 3-3 3M19 13v4H5M8 14l-3 3 3 3",
  restore: "M4 5v5h5M4.5 10a8 8 0 1 1 .5 6",
  search: `${ring(10, 10, 6)}M14.5 14.5L20.5 20.5`,
  selectAll: "M2 13l4.5 4.5L16 7M12 16.5l1 1L22.5 7",
  send: "M4 4.5L21 12 4 19.5 6.5 12zM7 12h6",
  share: `${ring(6, 12, 2.5)}${ring(18, 5.5, 2.5)}${ring(18, 18.5, 2.5)}M8.3 10.8l7.4-4M8.3 13.2l7.4 4`,
  shield: "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6zM9 12l2.2 2.2L15 10",
  sound: "M4 9.5h3.5L12 5v14l-4.5-4.5H4zM15.5 9.5a4 4 0 0 1 0 5M18 6a9 9 0 0 1 0 12",
  star: "M12 3.5l2.6 5.6 6.1.7-4.5 4.2 1.2 6-5.4-3-5.4 3 1.2-6-4.5-4.2 6.1-.7z",
  swap: "M20 8H5M9 4L5 8l4 4M4 16h15M15 12l4 4-4 4",
  table: "M4 4h16v16H4zM4 9.5h16M4 14.7h16M10 4v16",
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
