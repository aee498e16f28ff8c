// Icons for shopping, files and choices.
"use strict";

Object.assign(ICONS, {
  bag: "M5 8h14l1 12.5H4zM8.5 11V7a3.5 3.5 0 0 1 7 0v4",
  boot: "M6 3.5h7v7l7.5 4v5.5h-16zM4.8 17h15.7M10.5 7H13M10.5 10H13",
  box: "M12 3l8.5 4.5v9L12 21l-8.5-4.5v-9zM3.5 7.5L12 12l8.5-4.5M12 12v9",
  cart: `M2.5 4h3l2.5 11.5h10.5L21 7.5H6.5${ring(9, 19.5, 0.8)}${ring(17.5, 19.5, 0.8)}`,
  cast: "M3 8V5h18v14h-7M3 12a7 7 0 0 1 7 7M3 15.5A3.5 3.5 0 0 1 6.5 19M3 19h.1",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  folder: "M3 5h6.5l2 2.5H21V19H3z",
  folderMove: "M3 5h6.5l2 2.5H21V19H3zM8 13.2h7.5M13 10.5l2.7 2.7L13 16",
  headphones: "M4 14v-2a8 8 0 0 1 16 0v2M4 14h3.5v6H4zM16.5 14H20v6h-3.5z",
  lamp: "M8.5 3.5h7L19 12H5zM12 12v8.5M8 20.5h8",
  laptop: "M5 5.5h14V16H5zM2 19.5h20",
  mug: "M4.5 6h12v10a3 3 0 0 1-3 3h-6a3 3 0 0 1-3-3zM16.5 8.5H18a3 3 0 0 1 0 6h-1.5",
  page: "M5.5 3H14l4.5 4.5V21h-13zM9 12h6M9 16h6",
  projector: `M2.5 8h19v9h-19zM6 17v2.5M18 17v2.5M6 12.5h3${ring(16, 12.5, 1.8)}`,
  radioOff: ring(12, 12, 9),
  radioOn: `${ring(12, 12, 9)}${ring(12, 12, 4)}${ring(12, 12, 2.3)}${ring(12, 12, 0.8)}`,
  receipt: "M5.5 3h13v18l-3.2-2-3.3 2-3.3-2-3.2 2zM9 8h6M9 12h6",
  table: "M4 4h16v16H4zM4 9.5h16M4 14.7h16M10 4v16",
});
