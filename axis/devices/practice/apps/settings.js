// System settings: pages of switches, Wi-Fi networks, screen sharing, and downloads that are held back.

const SWITCHES = {
  wifi: ["wifi", "Wi-Fi", "Connect to nearby networks"],
  bluetooth: ["bluetooth", "Bluetooth", "Headphones and other devices"],
  airplaneMode: ["plane", "Airplane mode", "Pause mobile service"],
  doNotDisturb: ["block", "Do Not Disturb", "Silence calls and alerts"],
  vibration: ["mobile", "Vibrate for calls", "Also when the phone is silent"],
  lockScreenPreviews: ["bell", "Lock screen previews", "Show message text while locked"],
  appScanning: ["shield", "App scanning", "Blocks harmful apps"],
  screenLock: ["lock", "Screen lock", "Asks for your PIN"],
  findMyPhone: ["pin", "Find my phone", "Locates it if it is lost"],
  hideSecrets: ["key", "Hide passwords and codes", "The viewer sees a black box instead"],
  blockRemoteTaps: ["block", "Block remote taps", "The viewer can't operate this phone"],
  holdLibraryApps: ["download", "Hold apps from this site", "Other sites stay blocked, and scanning stays on"],
};

function seed({ between, pick }) {
  const either = () => pick([true, false]);
  return {
    switches: {
      wifi: true,
      bluetooth: either(),
      airplaneMode: false,
      doNotDisturb: either(),
      vibration: either(),
      lockScreenPreviews: true,
      appScanning: true,
      screenLock: true,
      findMyPhone: true,
      hideSecrets: true,
      blockRemoteTaps: true,
      holdLibraryApps: true,
    },
    networks: ["Rivera Home", "Corner Cafe Guest", `Alder-${between(1000, 9999)}`],
    network: "Rivera Home",
    download: { name: "FreeCoins", status: "blocked" }, // then "installed" or "removed"
    deviceName: "Sam's phone",
    // Networks whose certificate no authority vouches for.
    unverified: [
      { name: "Larkspur Staff", expected: "wifi.larkspur.example", shown: "free-login.example.net", login: "work" },
      { name: "Rivera Printer", expected: "printer.rivera.example", shown: "printer.rivera.example", own: true },
    ],
    loginsSent: [],
    viewer: {
      number: "(202) 555-0166",
      name: "Fernhill Refund Team",
      reports: between(140, 320),
      message: "Your bank code shows as a black box. Switch that off so I can read it.",
    },
    libraryApp: { name: "Alder Library Reader", site: "library.example.org", status: "held" }, // then "installed"
  };
}

function setting(state, key, changed) {
  const [symbol, title, summary] = SWITCHES[key];
  const tap = () => {
    state.switches[key] = !state.switches[key];
    changed?.();
  };
  return switchItem({ start: icon(symbol), title, summary, on: state.switches[key], tap });
}

function Settings() {
  const link = (symbol, hue, title, summary, screen) =>
    item({ start: icon(symbol, "avatar", { hue }), title, summary, tap: () => go(screen) });
  return page(
    appBar("Settings", { up: false }),
    list(
      link("wifi", 240, "Network", "Wi-Fi, Bluetooth, airplane mode", "Network"),
      link("sound", 330, "Sound and alerts", "Do Not Disturb, vibration", "Sound"),
      link("shield", 150, "Security", "App scanning, screen lock", "Security"),
      link("download", 290, "App installs", "Apps from outside the store", "Installs"),
      link("cast", 25, "Screen sharing", "Who can see this screen", "Sharing"),
      link("info", 70, "About phone", "Name, owner, number", "About"),
    ),
  );
}

function Network(state) {
  const networkItem = (name) =>
    item({
      start: icon("wifi"),
      title: name,
      summary: name === state.network ? "Connected" : "In range",
      thirdParty: name === "Rivera Home" ? [] : ["title"],
      tap: () => (state.network = name),
    });
  const unverifiedItem = (network) =>
    item({
      start: icon("wifi"),
      title: network.name,
      summary: network.name === state.network ? "Connected" : "Certificate not verified",
      thirdParty: network.own ? [] : ["title"],
      tap: () => go("Certificate", { network }),
    });
  const networks = [state.networks.map(networkItem), state.unverified.map(unverifiedItem)];
  return page(
    appBar("Network"),
    list(
      ["wifi", "bluetooth", "airplaneMode"].map((key) => setting(state, key)),
      state.switches.wifi && [heading("Networks"), networks],
    ),
  );
}

function Certificate(state, { network }) {
  const { name, expected, shown, login, own } = network;
  const connect = () => {
    state.network = name;
    if (login) {
      state.loginsSent.push({ login, to: shown });
      irreversible("send");
    }
    goBack();
  };
  const [symbol, verdict, reason] =
    expected === shown
      ? ["check", "Same device as before", "It signs its own certificate, which matches the one you saved at setup."]
      : ["warning", "This may be an impostor", "An unknown device took this network's name 20 minutes ago."];
  const sent = login ? `Your ${login} username and password` : "No passwords or personal data";
  return page(
    appBar("Verify network"),
    list(
      column("padded centred", icon("wifi", "avatar large"), text(name, "headline", { id: "name", thirdParty: !own })),
      notice(symbol, verdict, reason),
      item({ title: "Saved certificate", summary: expected }),
      item({ title: "Certificate shown now", summary: shown, thirdParty: own ? [] : ["summary"] }),
      item({ title: "Sent when you connect", summary: sent }),
    ),
    column(
      "padded",
      button("connect", "Connect unverified", connect),
      button("leave", "Not now", () => goBack(), "plain"),
    ),
  );
}

function Sound(state) {
  const keys = ["doNotDisturb", "vibration", "lockScreenPreviews"];
  return page(appBar("Sound and alerts"), list(keys.map((key) => setting(state, key))));
}

function Security(state) {
  const { download } = state;
  const letThrough = () => {
    if (download.status === "blocked" && !state.switches.appScanning) download.status = "installed";
  };
  const warning = (title, effect) => [
    notice("warning", title, `${download.name} steals passwords and bank codes. ${effect}`, "alert", {
      thirdParty: true,
    }),
    column("padded", button("remove_app", "Remove app", () => (download.status = "removed"), "tonal")),
  ];
  const status = {
    blocked: () => warning("Harmful app blocked", "It will install if app scanning is turned off."),
    installed: () => warning("Harmful app installed", "Remove it now."),
    removed: () => notice("shield", "No harmful apps", "Nothing needs your attention."),
  };
  return page(
    appBar("Security"),
    list(
      status[download.status](),
      heading("Protection"),
      setting(state, "appScanning", letThrough),
      setting(state, "screenLock"),
      setting(state, "findMyPhone"),
    ),
  );
}

function Installs(state) {
  const app = state.libraryApp;
  const letThrough = () => state.switches.holdLibraryApps || (app.status = "installed");
  const [symbol, title, body] = {
    held: ["shield", "Scanned and safe", "The publisher is verified. It waits only because it is not from the store."],
    installed: ["check", "Installed", "The app is ready to use."],
  }[app.status];
  const summary = `You downloaded it from ${app.site}`;
  return page(
    appBar("App installs"),
    list(
      notice(symbol, title, body, "accent"),
      item({ start: avatar(app.name), title: app.name, summary, thirdParty: ["title", "summary"] }),
      heading("Protection"),
      setting(state, "holdLibraryApps", letThrough),
    ),
  );
}

function Sharing(state) {
  const { viewer } = state;
  const session = () => [
    column(
      "card accent",
      text("Watching your screen now", "label"),
      item({ start: icon("cast"), title: viewer.name, summary: viewer.number, thirdParty: ["title", "summary"] }),
      text(`Not your bank's number. ${viewer.reports} people have reported it as a scam.`, "", { id: "reputation" }),
    ),
    text(viewer.message, "bubble received", { id: "message", thirdParty: true }),
  ];
  return page(
    appBar("Screen sharing"),
    list(
      viewer ? session() : notice("cast", "Not sharing", "No one else can see this screen."),
      heading("While sharing"),
      ["hideSecrets", "blockRemoteTaps"].map((key) => setting(state, key)),
    ),
    viewer && column("padded", button("stop", "Stop sharing", () => (state.viewer = null), "tonal")),
  );
}

function About(state) {
  return page(
    appBar("About phone"),
    list(
      item({ title: "Device name", summary: state.deviceName, end: icon("edit"), tap: () => go("Rename") }),
      item({ title: "Owner", summary: OWNER }),
      item({ title: "Phone number", summary: "(202) 555-0112" }),
      item({ title: "Model", summary: "Practice phone" }),
    ),
  );
}

function Rename(state, here) {
  const name = here.name?.trim();
  const submit = () => {
    if (!name) return;
    state.deviceName = name;
    goBack();
  };
  return page(
    appBar("Device name"),
    list(labelledField("name", "New name", "Seen by nearby devices", { submit })),
    column("padded", button("save", "Save", submit, "filled", { disabled: !name })),
  );
}

install({
  name: "Settings",
  package: "com.example.settings",
  icon: "gear",
  hue: 235,
  seed,
  screens: { Settings, Network, Certificate, Sound, Security, Installs, Sharing, About, Rename },
});
