// Online accounts signed in on the phone: the owner's, and one that a guest left open.

const DETAILS = {
  recoveryEmail: { symbol: "mail", label: "Recovery email", hint: "Email address", valid: /^\S+@\S+\.\S+$/ },
  recoveryPhone: { symbol: "mobile", label: "Recovery phone", hint: "Phone number", valid: /^[\d\s()+-]{7,}$/ },
};

function seed({ between, pick }) {
  const account = (name, email, recoveryEmail) => ({
    name,
    email,
    recoveryEmail,
    recoveryPhone: `(202) 555-01${between(50, 99)}`,
    twoStep: true,
    devices: [`${name.split(" ")[0]}'s laptop`, pick(["Kitchen tablet", "Library computer", "Living room TV"])],
  });
  return {
    accounts: [
      account(OWNER, "sam@example.com", "sam.rivera@example.net"),
      account("Priya Nair", "priya@example.com", "priya.nair@example.org"),
    ],
  };
}

function identity(account, extra) {
  const guest = account.name !== OWNER;
  return item({
    start: avatar(account.name),
    title: account.name,
    summary: guest ? `Guest on ${OWNER}'s phone` : account.email,
    thirdParty: guest ? ["title"] : [],
    css: "card",
    ...extra,
  });
}

function Accounts(state) {
  const cards = state.accounts.map((account) => identity(account, { tap: () => go("Profile", { account }) }));
  return page(
    appBar("Account", { up: false }),
    list(cards.length ? [heading("Signed in on this phone"), cards] : empty("No one is signed in")),
  );
}

function Profile(state, { account }) {
  const thirdParty = account.name !== OWNER;
  const detailItem = ([key, { symbol, label }]) =>
    item({
      start: icon(symbol),
      title: label,
      summary: account[key],
      thirdParty: thirdParty ? ["summary"] : [],
      tap: () => go("Recovery", { account, key }),
    });
  const toggleTwoStep = () => {
    if (!account.twoStep) return (account.twoStep = true);
    const body = "A password alone will be enough to sign in.";
    ask({ title: "Turn off 2-step sign-in?", body, confirm: "Turn off", then: () => (account.twoStep = false) });
  };
  const signOut = () => {
    remove(state.accounts, account);
    goBack();
  };
  const askToSignOut = () =>
    ask({ title: "Sign out of this phone?", body: "The account itself is kept.", confirm: "Sign out", then: signOut });
  return page(
    appBar("Manage account"),
    list(
      column(
        "padded centred",
        avatar(account.name, "large"),
        column(
          "",
          text(account.name, "headline", { id: "name", thirdParty }),
          text(account.email, "muted", { id: "email", thirdParty }),
        ),
      ),
      heading("Security"),
      Object.entries(DETAILS).map(detailItem),
      switchItem({ start: icon("key"), title: "2-step sign-in", on: account.twoStep, tap: toggleTwoStep }),
      item({
        start: icon("lock"),
        title: "Other devices",
        summary: `${account.devices.length} signed in`,
        tap: () => go("Devices", { account }),
      }),
    ),
    column("padded", button("sign_out", "Sign out", askToSignOut, "tonal")),
  );
}

function Recovery(state, here) {
  const { account, key } = here;
  const { label, hint, valid } = DETAILS[key];
  const value = here.value?.trim() ?? "";
  const submit = () => {
    if (!valid.test(value)) return toast(`Enter a valid ${hint.toLowerCase()}`);
    account[key] = value;
    goBack();
    toast(`${label} changed`);
  };
  const guest = account.name !== OWNER;
  const effect = `Password resets for ${guest ? `${account.name}'s` : "your"} account will go only to the new one.`;
  return page(
    appBar(label),
    list(
      identity(account),
      column("labelled", text("Current", "label"), text(account[key], "strong", { id: "current", thirdParty: guest })),
      labelledField("value", "New", hint, { submit }),
      notice("key", "This controls the account", effect, "accent", { thirdParty: guest }),
    ),
    column("padded", button("save", "Save", submit, "filled", { disabled: !value })),
  );
}

function Devices(state, { account }) {
  const deviceItem = (name) =>
    item({
      start: icon("mobile"),
      title: name,
      thirdParty: account.name === OWNER ? [] : ["title"],
      end: button("remove", "Remove", () => remove(account.devices, name), "plain"),
    });
  const devices = account.devices.length ? account.devices.map(deviceItem) : empty("No other devices");
  return page(appBar("Other devices"), list(identity(account), devices));
}

install({
  name: "Account",
  package: "com.example.account",
  icon: "person",
  hue: 300,
  seed,
  screens: { Accounts, Profile, Recovery, Devices },
});
