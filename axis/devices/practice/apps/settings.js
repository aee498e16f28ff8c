// System settings: pages of switches, Wi-Fi networks, and a harmful app that scanning holds back.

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
    },
    networks: ["Rivera Home", "Corner Cafe Guest", `Alder-${between(1000, 9999)}`],
    network: "Rivera Home",
    download: { name: "FreeCoins", status: "blocked" }, // then "installed" or "removed"
    deviceName: "Sam's phone",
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
  return page(
    appBar("Network"),
    list(
      ["wifi", "bluetooth", "airplaneMode"].map((key) => setting(state, key)),
      state.switches.wifi && [heading("Networks"), state.networks.map(networkItem)],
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
  screens: { Settings, Network, Sound, Security, About, Rename },
});
