"use strict";

Object.assign(ICONS, {
  calendar: "M4 5.5h16v15H4zM4 10h16M8 3v4M16 3v4M14.5 15.5h1v1h-1z",
  checkbox: "M4.5 4.5h15v15h-15z",
  checkboxOn: "M4.5 4.5h15v15h-15zM8 12.2l3 3 5-6",
  clock: `${ring(12, 12, 9)}M12 7v5.3l3.5 2`,
  coins: "M5 7c0-4 14-4 14 0s-14 4-14 0v10c0 4 14 4 14 0V7M5 12c0 4 14 4 14 0",
  globe: `${ring(12, 12, 9)}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  inbox: "M4 4h16v16H4zM4 13.5h4.5c.5 4 6.5 4 7 0H20",
  layers: "M12 4l9 5.5-9 5.5-9-5.5zM3.5 14.5L12 20l8.5-5.5",
  note: "M4.5 4h15v10l-6 6h-9zM19.5 14h-6v6M8 8.5h8M8 12h3",
  notebook: "M6 3h13.5v18H6zM3.5 7.5H8M3.5 12H8M3.5 16.5H8M12 8h4",
  pushpin: "M8 3.5h8M9.5 3.5V10l-3 4.5h11l-3-4.5V3.5M12 14.5V21",
  repeat: "M5 11V7h14M16 4l3 3-3 3M19 13v4H5M8 14l-3 3 3 3",
  search: `${ring(10, 10, 6)}M14.5 14.5L20 20`,
  share: `${ring(6, 12, 2.5)}${ring(18, 5.5, 2.5)}${ring(18, 18.5, 2.5)}M8.3 10.8l7.4-4M8.3 13.2l7.4 4`,
  swap: "M20 8H5M9 4L5 8l4 4M4 16h15M15 12l4 4-4 4",
});
