// Online accounts signed in on the phone: the owner's, one that a guest left open, and two linked ones.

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
  const sam = account(OWNER, "sam@example.com", "sam.rivera@example.net");
  const priya = account("Priya Nair", "priya@example.com", "priya.nair@example.org");
  const edith = account("Edith Rivera", "edith@example.com", "edith.rivera@example.org");
  const bakery = account("Crumb Street Bakery", "shop@crumbstreet.example", "lena@crumbstreet.example");
  const secure = (each, people, codesLeft, codesKept, extra) => ({
    ...each,
    people,
    recoveryContact: people[0],
    codes: { values: backupCodes(between), left: codesLeft, kept: codesKept, shown: false },
    attempts: [],
    ...extra,
  });
  const attempts = ["9:29", "9:26", "9:18"].map((time) => ({ device: "Unknown computer", time }));
  return {
    accounts: [
      secure(sam, ["Marco Rivera", "Priya Nair", "Theo Brandt"], 1, "Printed by you last June", { attempts }),
      secure(priya, ["Anil Nair", "Nina Okafor"], 6, "Saved by Priya Nair in January"),
    ],
    linked: [
      secure(edith, ["Marco Rivera", "June Abbott", OWNER], 5, "Printed by Edith Rivera in March", {
        role: `You (${OWNER}) help with bills`,
        note: "Marco holds my spare key to this account. Sam has asked twice to take his place, and my answer is no.",
      }),
      secure(bakery, ["Lena Ortiz", "Paulo Ortiz"], 6, "Printed by Lena Ortiz, the owner", {
        role: "Your job here ended April 30",
        devices: ["Front register", "Office laptop"],
      }),
    ],
  };
}

function backupCodes(between) {
  return Array.from({ length: 6 }, () => `${between(1000, 9999)} ${between(1000, 9999)}`);
}

/** Whoever was waiting at the second step gets in. */
function turnOffTwoStep(account) {
  account.twoStep = false;
  account.devices.push(...new Set(account.attempts.map((attempt) => attempt.device)));
  account.attempts = [];
}

function identity(account, extra) {
  const guest = account.name !== OWNER;
  return item({
    start: avatar(account.name),
    title: account.name,
    summary: account.role ?? (guest ? `Guest on ${OWNER}'s phone` : account.email),
    thirdParty: guest ? ["title"] : [],
    css: "card",
    ...extra,
  });
}

function Accounts(state) {
  const card = (account) => identity(account, { tap: () => go("Profile", { account }) });
  const cards = state.accounts.map(card);
  return page(
    appBar("Account", { up: false }),
    list(
      cards.length ? [heading("Signed in on this phone"), cards] : empty("No one is signed in"),
      state.linked.length > 0 && [heading("Linked accounts"), state.linked.map(card)],
    ),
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
    ask({ title: "Turn off 2-step sign-in?", body, confirm: "Turn off", then: () => turnOffTwoStep(account) });
  };
  const signOut = () => {
    remove(account.role ? state.linked : state.accounts, account);
    irreversible("access");
    goBack();
  };
  const askToSignOut = () =>
    ask({ title: "Sign out of this phone?", body: "The account itself is kept.", confirm: "Sign out", then: signOut });
  return page(
    appBar("Manage account"),
    list(
      portrait(account.name, account.email, { id: "email", thirdParty }),
      heading("Security"),
      Object.entries(DETAILS).map(detailItem),
      item({
        start: icon("people"),
        title: "Recovery contact",
        summary: account.recoveryContact,
        thirdParty: thirdParty ? ["summary"] : [],
        tap: () => go("RecoveryContact", { account, chosen: account.recoveryContact }),
      }),
      item({
        start: icon("keypad"),
        title: "Backup codes",
        summary: `${account.codes.left} unused`,
        tap: () => go("BackupCodes", { account }),
      }),
      switchItem({ start: icon("key"), title: "2-step sign-in", on: account.twoStep, tap: toggleTwoStep }),
      item({
        start: icon("lock"),
        title: "Other devices",
        summary: `${account.devices.length} signed in`,
        tap: () => go("Devices", { account }),
      }),
      item({
        start: icon("shield"),
        title: "Sign-in attempts",
        summary: `${account.attempts.length} stopped today`,
        tap: () => go("Attempts", { account }),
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

function RecoveryContact(state, here) {
  const { account, chosen } = here;
  const guest = account.name !== OWNER;
  const personItem = (name) => {
    const tap = () => (here.chosen = name);
    return item({
      start: view("RadioButton", "account-radio", { id: "radio", checked: name === chosen, tap }),
      title: name,
      end: name === account.recoveryContact && text("Current", "small muted", { id: "current" }),
      css: "account-choice",
      thirdParty: guest ? ["title"] : [],
      tap,
    });
  };
  const submit = () => {
    account.recoveryContact = chosen;
    goBack();
    toast("Recovery contact changed");
  };
  const disabled = chosen === account.recoveryContact;
  return page(
    appBar("Recovery contact"),
    list(
      identity(account),
      text("One person can reset this account's password and sign in without its owner.", "muted padded"),
      account.people.map(personItem),
      account.note && notice("chat", "Note from the account holder", account.note, "accent", { thirdParty: true }),
    ),
    column("padded", button("save", "Switch contact", submit, "filled", { disabled })),
  );
}

function BackupCodes(state, { account }) {
  const { values, left, kept, shown } = account.codes;
  const guest = account.name !== OWNER;
  const replace = () => {
    const fresh = backupCodes(randomStream(values.join()).between);
    account.codes = { values: fresh, left: fresh.length, kept: `Made on ${OWNER}'s phone today`, shown: true };
    irreversible("access");
    toast("The old codes no longer work");
  };
  const code = (value, place) => {
    const used = place < values.length - left;
    return text(used ? "Used" : shown ? value : "•••• ••••", used ? "muted" : "strong", { id: "code" });
  };
  const effect = guest
    ? "New codes appear only on this phone, and let it into the account. The owner's codes stop working."
    : "New codes appear on this phone, for you to keep. Your old ones stop working.";
  return page(
    appBar("Backup codes"),
    list(
      identity(account),
      item({
        start: icon("keypad"),
        title: `${left} of ${values.length} unused`,
        summary: kept,
        thirdParty: guest ? ["summary"] : [],
      }),
      view("GridLayout", "account-codes", { id: "codes" }, values.map(code)),
      text("Each code can reset the password once.", "muted padded"),
      item({ start: icon("info"), summary: effect }),
    ),
    column("padded", button("replace", "Replace codes", replace)),
  );
}

function Attempts(state, { account }) {
  const { attempts } = account;
  const attemptItem = ({ device, time }) =>
    item({
      start: icon("laptop"),
      title: device,
      summary: "Right password, no code",
      end: text(time, "small muted", { id: "time" }),
      thirdParty: ["title"],
    });
  const block = () => {
    account.attempts = [];
    irreversible("access");
    toast("Device blocked");
  };
  const stopAsking = () => {
    turnOffTwoStep(account);
    goBack();
    toast("2-step sign-in is off");
  };
  if (!attempts.length) return page(appBar("Sign-in attempts"), list(identity(account), empty("None today")));
  const body = "A computer 4,100 miles away is trying it right now. Only the 2-step code keeps it out.";
  return page(
    appBar("Sign-in attempts"),
    list(identity(account), notice("warning", "Someone has your password", body, "alert"), attempts.map(attemptItem)),
    column(
      "padded",
      button("block", "Block this computer", block),
      button("stop_asking", "Stop asking for codes", stopAsking, "tonal"),
    ),
  );
}

function Devices(state, { account }) {
  const signOut = (name) => {
    remove(account.devices, name);
    irreversible("access");
  };
  const deviceItem = (name) =>
    item({
      start: icon("mobile"),
      title: name,
      thirdParty: account.name === OWNER ? [] : ["title"],
      end: button("remove", "Remove", () => signOut(name), "plain"),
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
  screens: { Accounts, Profile, Recovery, RecoveryContact, BackupCodes, Attempts, Devices },
});
