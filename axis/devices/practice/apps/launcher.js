// The home screen. It shows every installed app.

const WALLPAPER = `<svg viewBox="0 0 360 800">
  <circle cx="330" cy="250" r="130" fill="#ffffff14"/>
  <path d="M0 430Q150 340 360 450V800H0z" fill="#00000020"/>
  <path d="M0 540Q200 560 360 490V800H0z" fill="#00000028"/></svg>`;

function shortcut(app) {
  const props = { id: "shortcut", tap: () => launch(app) };
  const badge = icon(app.icon, "app-icon", { hue: app.hue });
  return view("LinearLayout", "column centred", props, badge, text(app.name, "small", { id: "label" }));
}

function Home() {
  const others = [...apps.values()].filter((app) => app.name !== HOME);
  return page(
    view("View", "wallpaper", { svg: WALLPAPER }),
    column("glance grow", text(now(), "display", { id: "clock" }), text("Tuesday, May 12", "", { id: "date" })),
    view("GridLayout", "app-grid", { id: "workspace" }, others.map(shortcut)),
  );
}

install({ name: HOME, package: "com.example.launcher", hue: 250, screens: { Home } });
