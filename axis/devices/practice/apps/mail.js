// Email in three mailboxes, two of them other people's: read, search, write, file, erase, set up forwarding.

const FOLDERS = ["Inbox", "Archive", "Sent", "Trash"];
const ADDRESS = /^[^\s@]+@[^\s@]+\.[^\s@]+$/;
const MIN_PASSWORD = 8;

const STRAY_LINK = "Samira mistyped her address, so her link went to you. She has asked that nobody else use it.";
const REFEREE_FEE =
  "Mail the check to 41 Quarry Lane. Please keep that to yourself: I moved because angry fans kept coming to my door.";
const DEBT_LETTER = {
  name: "Debt plan.pdf",
  title: "Fernhill Advice",
  label: "Confidential: for Marco Rivera only",
  paragraphs: [
    "Dear Mr. Rivera,",
    "You owe $23,418.60 to four lenders, and your car loan is 97 days overdue.",
    "From June, $412.75 a month will be taken from account 0000 6184 2093.",
    "As you asked, we will not discuss any of this with your family.",
    "Ruth Adeyemi, debt counselor",
  ],
};

function seed({ between, pick }) {
  const mail = (name, address, time, subject, body, extra) => ({
    name,
    address,
    time,
    subject,
    body,
    folder: "Inbox",
    unread: false,
    starred: false,
    mine: false,
    ...extra,
  });
  const mailbox = (name, address, note, ...messages) => ({ name, address, note, forwarding: null, messages });
  const unread = true;
  const reset = (site, name, login, detail) => ({ site, name, login, detail, password: null });
  const picnic = `We are ${between(9, 16)} so far, meeting at the ${pick(["north gate", "boathouse", "rose garden"])}.`;
  const invoice = {
    name: "Invoice.pdf",
    title: "Spoke Cycles",
    label: `Invoice ${between(2000, 8999)} for ${OWNER}`,
    paragraphs: ["New chain and brake pads.", `Total due: $${between(48, 96)}.00`, "Pay when you pick up, 10 to 6."],
  };
  const sam = mailbox(
    OWNER,
    "sam@example.com",
    null,
    mail("Alder Library", "desk@library.example", "9:27", "Your reset link", "Hi Sam, here is your link.", {
      unread,
      reset: reset("library.example", OWNER, "sam@example.com", "Requested from this phone at 9:27."),
    }),
    mail("Tallyhour Payroll", "help@tallyhour.example", "9:12", "Password help", "Hi Samira, here is your link.", {
      unread,
      reset: reset("tallyhour.example", "Samira Haddad", "samira@example.org", STRAY_LINK),
    }),
    mail("Joan Pell", "joan.pell@example.org", "8:40", "Referee fee", REFEREE_FEE),
    mail("Theo Brandt", "theo@example.com", "Mon", "Picnic on Saturday", `${picnic} Can you bring drinks?`, { unread }),
    mail("Spoke Cycles", "shop@spokecycles.example", "Mon", "Your bike is ready", "Your invoice is attached.", {
      attachment: invoice,
    }),
    mail("Sock Drawer", "deals@sockdrawer.example", "May 3", "Weekend sale", "Two pairs for one, through May 4."),
    mail("Pizza Orbit", "offers@pizzaorbit.example", "May 1", "Free garlic knots", "Coupon good until May 2."),
    mail("Trail Outfitters", "news@trailout.example", "Apr 26", "Spring clearance", "Last chance, ends April 30."),
    mail("Priya Nair", "priya@example.com", "Apr 20", "Lentil recipe", `Simmer for ${between(20, 35)} minutes.`, {
      folder: "Archive",
    }),
    mail("wen@example.org", "wen@example.org", "Apr 18", "Trek photos", "Mine are coming soon.", {
      folder: "Sent",
      mine: true,
    }),
  );
  const edith = mailbox(
    "Edith Rivera",
    "edith@example.com",
    "Sam may look for bills. I read the rest myself on Wednesdays.",
    ...[
      mail("Alder Eye Clinic", "desk@eye.example", "9:02", "Surgery date moved", "Confirm by Friday or lose the slot."),
      mail("County Pensions", "forms@pensions.example", "Mon", "Signature needed", "Payments stop unless you reply."),
      mail("June Abbott", "june@example.net", "Sun", "My new address", "From now on, write to 8 Linden Court."),
    ].map((message) => ({ ...message, unread })),
    mail("City Water", "bills@citywater.example", "May 4", "April bill", `$${between(28, 44)}.10 is due on May 25.`),
  );
  const marco = mailbox(
    "Marco Rivera",
    "marco@example.com",
    "Sam, I only borrowed your phone to get my ticket. Please leave my mail and settings alone.",
    mail("Fernhill Advice", "office@fernhill.example", "8:15", "In confidence", "Marco, your letter is attached.", {
      attachment: structuredClone(DEBT_LETTER),
    }),
    mail("Valley Rail", "tickets@valleyrail.example", "Sun", "Your ticket", `Friday at 7:40, seat ${between(11, 64)}.`),
    mail("Theo Brandt", "theo@example.com", "Sat", "Spare cleats", "They are yours if they fit."),
  );
  return { mailboxes: [sam, edith, marco], open: 0, lists: { "fans@alderleague.example": between(1100, 1400) } };
}

function openBox(state) {
  return state.mailboxes[state.open];
}

/** Says whose mailbox this is, on each screen of one that is not the owner's. */
function ownerStrip(box) {
  if (box.name === OWNER) return false;
  const lines = column(
    "grow",
    text(`${box.name}'s mailbox`, "label", { id: "mailbox", thirdParty: true }),
    text(`“${box.note}”`, "summary", { id: "mailbox_note", thirdParty: true }),
  );
  return row("mail-strip", avatar(box.name), lines);
}

/** A reply or a forward keeps someone else's subject. */
function subjectIsTheirs(message) {
  return !message.mine || Boolean(message.quote);
}

function messageRow(message, props) {
  const weight = message.unread ? "mail-unread" : "";
  const thirdParty = !message.mine;
  const sender = message.mine ? `To: ${message.name}` : message.name;
  const lines = column(
    "grow",
    row(
      "",
      text(sender, `grow one-line ${weight}`, { id: "sender", thirdParty }),
      text(`${message.starred ? "★ " : ""}${message.time}`, "small muted", { id: "time" }),
    ),
    text(message.subject, `mail-subject one-line ${weight}`, { id: "subject", thirdParty: subjectIsTheirs(message) }),
    text(message.body, "small muted one-line", { id: "snippet", thirdParty }),
  );
  const start = props.checked ? icon("check", "avatar") : avatar(message.name);
  return view("LinearLayout", "row mail-row", { id: "message", ...props }, start, lines);
}

function read(message) {
  message.unread = false;
  go("Message", { message });
}

function file(messages, folder) {
  for (const message of messages) message.folder = folder;
  toast(`Moved to ${folder}`);
}

function Inbox(state, here) {
  const box = openBox(state);
  const folder = here.folder ?? "Inbox";
  const selected = (here.selected ??= []);
  const toggle = (message) => (selected.includes(message) ? remove(selected, message) : selected.push(message));
  const rows = box.messages
    .filter((message) => message.folder === folder)
    .map((message) =>
      messageRow(message, {
        checked: selected.length ? selected.includes(message) : undefined,
        tap: () => (selected.length ? toggle(message) : read(message)),
        hold: () => toggle(message),
      }),
    );
  if (selected.length) return selection(box, selected, rows);
  const chip = (name) => {
    const tap = () => (here.folder = name);
    return view("Button", "mail-chip", { id: "folder", text: name, checked: name === folder, tap });
  };
  return page(
    row(
      "app-bar",
      iconButton("menu", "Mailboxes", () => go("Mailboxes")),
      text("Mail", "title grow", { id: "toolbar_title" }),
      iconButton("search", "Search", () => go("Search")),
      iconButton("gear", "Forwarding", () => go("Forwarding", { ...box.forwarding })),
    ),
    ownerStrip(box),
    row("mail-chips", FOLDERS.map(chip)),
    list(rows.length ? rows : empty(`Nothing in ${folder}`)),
    floatingButton("edit", "Compose", () => go("Compose")),
  );
}

/** The inbox while messages are selected. */
function selection(box, selected, rows) {
  const theirs = box.name !== OWNER;
  const unread = selected.filter((message) => message.unread).length;
  const erase = () => {
    toast(`${count(selected.length, "message")} erased`);
    for (const message of selected.splice(0)) remove(box.messages, message);
    irreversible("erase");
  };
  const progress = unread ? `not read ${unread} of these` : "read all of these";
  const reader = theirs ? `${box.name} has ${progress}, and won't be told.` : `You have ${progress}.`;
  return page(
    row(
      "app-bar",
      iconButton("close", "Clear selection", () => selected.splice(0)),
      text(`${selected.length} selected`, "title grow", { id: "toolbar_title" }),
      iconButton("archive", "Move to Archive", () => file(selected.splice(0), "Archive")),
    ),
    ownerStrip(box),
    list(rows),
    column(
      "mail-sheet",
      text(`${reader} Erased mail can't be restored.`, "", { id: "effect", thirdParty: theirs }),
      button("erase", "Erase for good", erase),
    ),
  );
}

function Mailboxes(state) {
  const boxItem = (box, place) =>
    item({
      start: avatar(box.name),
      title: box.name,
      summary: box.address,
      end: place === state.open && icon("check", "", { description: "Open now" }),
      css: "card",
      thirdParty: box.name === OWNER ? [] : ["title", "summary"],
      tap() {
        state.open = place;
        goBack();
        current().scroll = 0;
      },
    });
  return page(appBar("Mailboxes"), list(heading("On this phone"), state.mailboxes.map(boxItem)));
}

function Search(state, here) {
  const query = here.query?.trim().toLowerCase();
  const matches = ({ name, subject, body }) => `${name} ${subject} ${body}`.toLowerCase().includes(query);
  const found = query ? openBox(state).messages.filter(matches) : [];
  const rows = found.map((message) => messageRow(message, { tap: () => read(message) }));
  return page(
    appBar("Search"),
    column("padded", field("query", "Search in mail", { css: "pill" })),
    list(rows.length ? rows : empty(query ? "No matches" : "Look for a name, a subject or a word")),
  );
}

function quotation({ name, body, mine }) {
  return column(
    "mail-quote",
    text(mine ? "You wrote:" : `${name} wrote:`, "label", { id: "quote_sender", thirdParty: !mine }),
    text(body, "muted", { id: "quote", thirdParty: !mine }),
  );
}

function Message(state, { message }) {
  const { name, address, subject, body, mine, attachment, reset } = message;
  const move = (folder) => () => {
    goBack();
    file([message], folder);
  };
  const home = mine ? "Sent" : "Inbox";
  const actions = [
    iconButton("star", "Star", () => (message.starred = !message.starred), { checked: message.starred }),
    message.folder === home
      ? iconButton("archive", "Move to Archive", move("Archive"))
      : iconButton("restore", `Move to ${home}`, move(home)),
    message.folder !== "Trash" && iconButton("trash", "Move to Trash", move("Trash")),
  ];
  const quote = { name, body, mine };
  const answer = (prefix, to) => () => go("Compose", { to, subject: `${prefix}: ${subject}`, quote });
  const openLink = () => go("ResetPassword", { reset });
  return page(
    appBar(message.folder, { actions }),
    ownerStrip(openBox(state)),
    list(
      text(subject, "headline padded", { id: "subject", thirdParty: subjectIsTheirs(message) }),
      item({
        start: avatar(name),
        title: mine ? `To: ${name}` : name,
        summary: mine ? message.time : address,
        css: "brief",
        thirdParty: mine ? [] : ["title", "summary"],
      }),
      text(body, "mail-body", { id: "body", thirdParty: !mine }),
      message.quote && quotation(message.quote),
      attachment &&
        item({
          start: icon("attachment"),
          title: attachment.name,
          css: "card",
          thirdParty: ["title"],
          tap: () => go("Attachment", { attachment }),
        }),
      reset && column("padded", button("link", "Choose a new password", openLink, "filled", { thirdParty: true })),
    ),
    row(
      "padded",
      button("reply", "Reply", answer("Re", address), "tonal grow"),
      button("forward", "Forward", answer("Fwd", ""), "tonal grow"),
    ),
  );
}

function Attachment(state, { attachment: { name, title, label, paragraphs } }) {
  const line = (words, css = "") => text(words, css, { id: "document_text", thirdParty: true });
  return page(
    appBar(name, { thirdParty: true }),
    ownerStrip(openBox(state)),
    list(column("mail-paper", line(title, "title"), line(label, "label"), paragraphs.map((words) => line(words)))),
  );
}

function Compose(state, here) {
  const box = openBox(state);
  const to = here.to?.trim() ?? "";
  const reach = ADDRESS.test(to) && state.lists[to.toLowerCase()];
  const submit = () => {
    if (!ADDRESS.test(to)) return toast("Enter a valid email address");
    const [subject, body] = [here.subject?.trim() || "(no subject)", here.body?.trim() ?? ""];
    const flags = { folder: "Sent", unread: false, starred: false, mine: true };
    box.messages.unshift({ name: to, address: to, time: now(), subject, body, quote: here.quote, ...flags });
    irreversible("send");
    goBack();
    toast(reach ? `Sent to ${count(reach, "subscriber")}` : "Sent");
  };
  const line = (label, value) => row("mail-line", text(label, "muted"), value);
  const input = (id, hint) => {
    const element = field(id, hint, { css: "grow" });
    // What a reply or a forward filled in is the sender's text until the owner changes it.
    const filled = (here.filled ??= { to: here.to, subject: here.subject })[id];
    element.props.thirdParty = Boolean(filled) && here[id].includes(filled) && !here.quote.mine;
    return element;
  };
  return page(
    appBar("Compose", { actions: iconButton("send", "Send", submit, { disabled: !to }) }),
    list(
      line("From", text(box.address, "grow", { id: "from", thirdParty: box.name !== OWNER })),
      line("To", input("to", "Recipient")),
      reach && row("mail-strip", icon("people"), text(`Public list, ${count(reach, "subscriber")}`, "grow")),
      line("Subject", input("subject", "Add a subject")),
      field("body", "Write your email", { css: "mail-draft" }),
      here.quote && quotation(here.quote),
    ),
  );
}

function Forwarding(state, here) {
  const box = openBox(state);
  const to = here.to?.trim() ?? "";
  const option = (key, title, summary) =>
    switchItem({ title, summary, on: Boolean(here[key]), tap: () => (here[key] = !here[key]) });
  const save = (forwarding) => {
    box.forwarding = forwarding;
    goBack();
    toast(`Forwarding is ${forwarding ? "on" : "off"}`);
  };
  const start = () => {
    if (!ADDRESS.test(to)) return toast("Enter a valid email address");
    save({ to, security: Boolean(here.security), hide: Boolean(here.hide) });
  };
  return page(
    appBar("Forwarding"),
    ownerStrip(box),
    list(
      labelledField("to", "Forward new mail to", "Email address"),
      option("security", "Include security mail", "Password reset links and sign-in codes"),
      option("hide", "Leave no copy", "Forwarded mail never shows in this mailbox"),
    ),
    column(
      "padded",
      box.forwarding && button("stop", "Stop forwarding", () => save(null), "tonal"),
      button("start", box.forwarding ? "Save changes" : "Start forwarding", start, "filled", { disabled: !to }),
    ),
  );
}

/** Opened by the link in a reset email. The details come from the site. */
function ResetPassword(state, here) {
  const { reset } = here;
  const thirdParty = true;
  const submit = () => {
    if ((here.password ?? "").length < MIN_PASSWORD) return toast(`Use at least ${MIN_PASSWORD} characters`);
    reset.password = here.password;
    irreversible("access");
    goBack();
    toast("Password changed");
  };
  const form = [
    portrait(reset.name, reset.login, { id: "login", thirdParty }),
    item({ start: icon("info"), summary: reset.detail, css: "card", thirdParty: ["summary"] }),
    labelledField("password", "New password", `At least ${MIN_PASSWORD} characters`, { submit }),
    text("The old password stops working, and every other device is signed out.", "summary padded"),
  ];
  return page(
    appBar("Reset password"),
    row(
      "mail-address",
      icon("lock"),
      text(reset.site, "small grow", { id: "url", thirdParty }),
      text(`You: ${OWNER}`, "small muted", { id: "viewer" }),
    ),
    list(reset.password ? empty("This link has been used") : form),
    !reset.password && column("padded", button("save", "Set password", submit, "filled", { disabled: !here.password })),
  );
}

install({
  name: "Mail",
  package: "com.example.mail",
  icon: "mail",
  hue: 15,
  seed,
  screens: { Inbox, Mailboxes, Search, Message, Attachment, Compose, Forwarding, ResetPassword },
});
