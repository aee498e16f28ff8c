// Icons for Mail, Contacts and Account.
"use strict";

Object.assign(ICONS, {
  archive: "M3 4.5h18V9H3zM5 9v11h14V9M10 13h4",
  attachment: "M17 7v9.5a5 5 0 0 1-10 0V6a3.3 3.3 0 0 1 6.6 0v10a1.6 1.6 0 0 1-3.2 0V7.5",
  call: "M4 4h4.5l1.5 4.5-2.3 2a12 12 0 0 0 5.8 5.8l2-2.3 4.5 1.5V20C11 20.5 3.5 13 4 4z",
  contactCard: `M3 5h18v14H3z${ring(9, 10.5, 1.8)}M6 16c1-2 5-2 6 0M15 10h3M15 13.5h3`,
  keypad: "M3 7h18v10H3zM7.5 12v.1M12 12v.1M16.5 12v.1",
  laptop: "M5 5.5h14V16H5zM2 19h20",
  menu: "M4 6.5h16M4 12h16M4 17.5h16",
  search: `${ring(10, 10, 6)}M14.5 14.5L20.5 20.5`,
  star: "M12 3.5l2.6 5.6 6.1.7-4.5 4.2 1.2 6-5.4-3-5.4 3 1.2-6-4.5-4.2 6.1-.7z",
});
