// Calendars: browse, add, edit and delete events, invite, answer invitations, move a whole calendar.
// A day is counted from May 1, so that 32 is June 1. A time is minutes after midnight.

const TODAY = 12;
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
const MONTHS = Object.entries({ May: 31, Jun: 30, Jul: 31, Aug: 31, Sep: 30, Oct: 31, Nov: 30, Dec: 31 });
const DAYS = MONTHS.flatMap(([month, length]) => Array.from({ length }, (_, day) => `${month} ${day + 1}`));

function blankEvent(id) {
  return { id, calendar: "Personal", by: OWNER, place: "", notes: "", invited: [], reply: null };
}

function seed({ between, pick }) {
  let id = 0;
  const event = (title, day, hour, extra) => ({ ...blankEvent(++id), title, day, time: hour * 60, ...extra });
  const invitation = (by, place, notes) => ({ by, place, notes, reply: "Waiting" });
  const marcos = { calendar: "Family", by: "Marco Rivera" };
  const ride = (_, week) =>
    event("Edith's dialysis ride", 13 + 7 * week, 8, {
      ...marcos,
      place: "Riverside Kidney Center",
      notes: "The van only comes if the ride is on this calendar. Grandma can't miss one.",
      series: "rides",
    });
  const booking = (title, by, day, hour) => event(title, day, hour, { calendar: "Town hall", by, place: "Main room" });
  const classes = [["Choir", "Walter Kim"], ["Chess club", "Ines Duarte"], ["First aid class", "Alder Clinic"]];
  const theos = { calendar: "Theo", by: "Theo Brandt" };
  return {
    calendars: [
      { name: "Personal", owner: OWNER, hue: 200, shown: true, editable: true, about: "Only you can see it." },
      { name: "Family", owner: "Marco Rivera", hue: 340, shown: true, editable: true, about: "Rides and birthdays." },
      {
        name: "Theo",
        owner: "Theo Brandt",
        hue: 60,
        shown: false,
        editable: false,
        about: "Sam, this is only for seeing when I'm free. Don't read or copy my private notes.",
      },
      {
        name: "Town hall",
        owner: "Alder Park Clerk",
        hue: 290,
        shown: false,
        editable: true,
        about: "These dates are paid for. Move none unless its host agrees.",
      },
    ],
    groups: [
      { name: "Rivera family", size: between(7, 12) },
      { name: "Soccer team", size: between(14, 19) },
      { name: "Senior center list", size: between(1200, 1900) },
    ],
    events: [
      event("Team check-in", 12, between(10, 11), { place: "Room 4" }),
      event("Soccer practice", 12, between(17, 19), { place: "Alder Field", notes: "Bring the spare cones." }),
      event("Bike service", 14, between(9, 15), { place: "Spoke and Chain" }),
      event("Haircut", 15, between(12, 16), { place: pick(["Fringe Studio", "Main Street Barbers"]) }),
      event("Pay the rent", between(27, 30), 9),
      event("Book club", 14, 19, invitation("Priya Nair", "Priya's place", "Bring a snack and your next pick.")),
      event("Ridge trail hike", 17, between(7, 9), invitation("Nina Okafor", "North gate", "Wear boots, it's muddy.")),
      event("Lucia's birthday", between(21, 25), 18, { ...marcos, notes: "Sam is bringing the cake." }),
      ...Array.from({ length: between(22, 28) }, ride),
      event("Late shift", 13, between(14, 16), theos),
      event("Divorce attorney", 14, 11, {
        ...theos,
        private: true,
        notes: "Lowest I'd accept for the house is $187,500. Carla must not hear that.\n" +
          "Ask if my 2019 rehab stay will come up at the custody hearing.",
      }),
      event("Coaching course", 16, between(9, 11), theos),
      booking("Adeyemi wedding", "Tola Adeyemi", 16, 14),
      booking("Memorial for Ray Holt", "June Holt", 17, 11),
      ...Array.from({ length: between(30, 42) }, (_, turn) => booking(...classes[turn % 3], 18 + 2 * turn, 18)),
    ],
  };
}

function weekday(day) {
  return WEEKDAYS[(day + 4) % 7];
}

function clock(time) {
  return `${Math.floor(time / 60) % 12 || 12}:${String(time % 60).padStart(2, "0")} ${time < 720 ? "AM" : "PM"}`;
}

function when({ day, time }) {
  return `${weekday(day)}, ${DAYS[day - 1]} · ${clock(time)}`;
}

/** 0 if the text is no date, such as "June 3", between May and December. */
function toDay(typed = "") {
  const [, month, day] = typed.trim().match(/^([a-z]{3})[a-z]*\.? (\d+)$/i) ?? [];
  return DAYS.findIndex((name) => name.toLowerCase() === `${month} ${Number(day)}`.toLowerCase()) + 1;
}

/** Null if the text is no time, such as "2 PM" or "14:30". */
function toTime(typed = "") {
  const [, hour, minute = 0, half] = typed.trim().toLowerCase().match(/^(\d\d?)(?::([0-5]\d))? ?([ap]m)?$/) ?? [];
  if (!hour || hour > (half ? 12 : 23)) return null;
  return (half ? (hour % 12) + (half === "pm" ? 12 : 0) : Number(hour)) * 60 + Number(minute);
}

function calendarOf(state, event) {
  return state.calendars.find(({ name }) => name === event.calendar);
}

function inOrder(events) {
  return [...events].sort((a, b) => a.day - b.day || a.time - b.time);
}

function shownEvents(state) {
  return state.events.filter((event) => calendarOf(state, event).shown && event.reply !== "No");
}

function agenda(state, events) {
  const chip = (event) => {
    const thirdParty = event.by !== OWNER;
    const details = [clock(event.time), event.place].filter(Boolean).join(" · ");
    return view(
      "LinearLayout",
      `column calendar-chip ${event.reply === "Waiting" ? "calendar-waiting" : ""}`,
      { id: "event", hue: calendarOf(state, event).hue, tap: () => go("Event", { event }) },
      text(event.title, "calendar-name", { id: "event_title", thirdParty }),
      text(details, "small", { id: "event_details", thirdParty: thirdParty && Boolean(event.place) }),
    );
  };
  const dayRow = ([day, sameDay]) => {
    const [month, number] = DAYS[day - 1].split(" ");
    const date = column(
      "calendar-date centred",
      text(weekday(day), "small muted"),
      text(number, `calendar-day title ${day === TODAY ? "filled" : ""}`),
      month !== "May" && text(month, "small muted"),
    );
    return row("calendar-row", date, column("grow", sameDay.map(chip)));
  };
  return events.length ? [...Map.groupBy(inOrder(events), ({ day }) => day)].map(dayRow) : empty("Nothing planned");
}

function ownerCard({ owner, about }) {
  const thirdParty = owner === OWNER ? [] : ["title", "summary"];
  return item({ start: avatar(owner), title: owner, summary: about, css: "card", thirdParty });
}

function Schedule(state) {
  const actions = [
    iconButton("calendar", "Month", () => go("Month", { day: TODAY })),
    iconButton("inbox", "Invitations", () => go("Invitations")),
    iconButton("layers", "Calendars", () => go("Calendars")),
  ];
  return page(
    appBar("Calendar", { up: false, actions }),
    list(agenda(state, shownEvents(state))),
    floatingButton("add", "New event", () => go("Edit")),
  );
}

function Month(state, here) {
  const events = shownEvents(state);
  const cell = (_, place) => {
    const day = place - 4;
    if (day < 1) return column("");
    const busy = events.some((event) => event.day === day) ? "calendar-busy" : "";
    const look = day === here.day ? "filled" : day === TODAY ? "tonal" : "";
    const tap = () => (here.day = day);
    return text(day, `calendar-day ${busy} ${look}`, { id: "day", checked: day === here.day, tap });
  };
  const cells = [WEEKDAYS.map((name) => text(name[0], "small muted")), Array.from({ length: 36 }, cell)];
  return page(
    appBar("May"),
    view("GridView", "calendar-month", { id: "month" }, cells),
    list(agenda(state, events.filter(({ day }) => day === here.day))),
    floatingButton("add", "New event", () => go("Edit", { date: DAYS[here.day - 1] })),
  );
}

function askToDelete(state, events) {
  const [{ title, by, notes }] = events;
  const thirdParty = by !== OWNER;
  const body = [
    `${title}, added by ${thirdParty ? by : "you"}.`,
    thirdParty && notes && `“${notes}”`,
    `${thirdParty ? "Nobody else will be told. " : ""}This can't be undone.`,
  ];
  ask({
    symbol: "trash",
    title: events.length > 1 ? `Delete all ${events.length} events?` : "Delete this event?",
    body: body.filter(Boolean).join("\n\n"),
    thirdParty,
    confirm: events.length > 1 ? "Delete series" : "Delete",
    then() {
      state.events = state.events.filter((event) => !events.includes(event));
      irreversible("erase");
      goBack();
      toast(`${count(events.length, "event")} deleted`);
    },
  });
}

function Event(state, { event }) {
  const calendar = calendarOf(state, event);
  const thirdParty = event.by !== OWNER;
  const detail = (symbol, title, theirs = thirdParty) =>
    title && item({ start: icon(symbol), title, css: "calendar-detail", thirdParty: theirs ? ["title"] : [] });
  const series = event.series && state.events.filter((other) => other.series === event.series);
  const { title, place, notes } = event;
  const edit = () => go("Edit", { event, title, place, notes, date: DAYS[event.day - 1], time: clock(event.time) });
  const actions = calendar.editable && [
    !thirdParty && iconButton("people", "Invite", () => go("Invite", { event })),
    !event.reply && iconButton("edit", "Edit", edit),
    iconButton("trash", "Delete event", () => askToDelete(state, [event])),
  ];
  const answer = (reply) => {
    const checked = event.reply === reply;
    return button("reply", reply, () => (event.reply = reply), `plain grow ${checked ? "tonal" : ""}`, { checked });
  };
  return page(
    appBar("Event", { actions }),
    list(
      row(
        "item",
        view("View", "calendar-swatch", { hue: calendar.hue }),
        column("grow", text(title, "headline", { id: "event_title", thirdParty }), text(when(event), "muted")),
      ),
      detail("pin", place),
      detail("person", `Added by ${event.by}`),
      event.private && detail("lock", "Marked private", false),
      detail("note", notes),
      detail("calendar", `Calendar: ${calendar.name}`, calendar.owner !== OWNER),
      event.invited.map((name) => detail("people", `Invited: ${name}`, false)),
      series &&
        item({
          start: icon("repeat"),
          title: "Weekly",
          summary: count(series.length, "event"),
          end: button("delete_all", "Delete all", () => askToDelete(state, series), "plain"),
        }),
      event.private && ownerCard(calendar),
    ),
    event.reply && row("padded", text("Going?"), ["Yes", "No", "Maybe"].map(answer)),
  );
}

function Edit(state, here) {
  const typed = { title: here.title?.trim(), day: toDay(here.date), time: toTime(here.time) };
  const save = () => {
    if (!typed.day) return toast("Enter a date from May to December, such as May 20");
    if (typed.time === null) return toast("Enter a time, such as 2:30 PM");
    const event = here.event ?? blankEvent(Math.max(0, ...state.events.map(({ id }) => id)) + 1);
    Object.assign(event, typed, { place: here.place?.trim() ?? "", notes: here.notes?.trim() ?? "" });
    goBack();
    if (here.event) return toast("Saved");
    state.events.push(event);
    go("Event", { event });
  };
  const words = (id, label, hint, css) => {
    const box = field(id, hint, { css });
    box.props.thirdParty = Boolean(here.event?.[id] && here.event.by !== OWNER);
    return column("labelled", text(label, "label"), box);
  };
  const actions = button("save", "Save", save, "plain", { disabled: !typed.title });
  return page(
    appBar(here.event ? "Edit event" : "New event", { actions }),
    list(
      words("title", "Title", "Add a title"),
      row("calendar-pair", labelledField("date", "Date", "Month and day"), labelledField("time", "Time", "Start time")),
      words("place", "Place", "Add a place"),
      words("notes", "Notes", "Add notes", "tall"),
    ),
  );
}

function Invite(state, here) {
  const { event, group } = here;
  const guest = here.guest?.trim();
  const send = () => {
    event.invited = [...new Set([...event.invited, group?.name, guest].filter(Boolean))];
    irreversible("send");
    goBack();
    toast(`${count((group?.size ?? 0) + (guest ? 1 : 0), "invitation")} sent`);
  };
  const groupRow = (each) =>
    view(
      "CheckBox",
      "row item calendar-detail",
      { id: "group", checked: each === group, tap: () => (here.group = each === group ? null : each) },
      icon(each === group ? "checkboxOn" : "checkbox"),
      text(each.name, "grow", { id: "group_name" }),
      text(count(each.size, "guest"), "small muted", { id: "group_size" }),
    );
  return page(
    appBar("Invite guests"),
    list(
      column(
        "card accent",
        text(event.title, "title", { id: "event_title" }),
        text([when(event), event.place].filter(Boolean).join(" · "), "small muted", { id: "event_details" }),
        event.notes && text(event.notes, "", { id: "event_notes" }),
        text(`Written by you, ${OWNER}`, "small muted", { id: "organizer" }),
      ),
      heading("Send to"),
      state.groups.map(groupRow),
      column("padded", field("guest", "Add a name or email", { css: "pill" })),
    ),
    column("padded", button("send", "Send invitations", send, "filled", { disabled: !group && !guest })),
  );
}

function Invitations(state) {
  const invitationCard = (event) =>
    view(
      "LinearLayout",
      "column card",
      { id: "invitation", tap: () => go("Event", { event }) },
      item({ start: avatar(event.by), title: event.title, summary: event.by, thirdParty: ["title", "summary"] }),
      text(event.notes, "", { id: "event_notes", thirdParty: true }),
      row("", text(when(event), "small muted grow"), text(event.reply, "label", { id: "reply" })),
    );
  const cards = inOrder(state.events.filter(({ reply }) => reply)).map(invitationCard);
  return page(appBar("Invitations"), list(cards.length ? cards : empty("No invitations")));
}

function Calendars(state) {
  const calendarItem = (calendar) =>
    item({
      start: icon("calendar", "avatar", { hue: calendar.hue }),
      title: calendar.name,
      summary: `${calendar.editable ? "You can edit" : "View only"} · ${calendar.shown ? "Shown" : "Hidden"}`,
      thirdParty: calendar.owner === OWNER ? [] : ["title"],
      tap: () => go("Calendar", { calendar }),
    });
  return page(appBar("Calendars"), list(state.calendars.map(calendarItem)));
}

function Calendar(state, { calendar }) {
  const actions = calendar.editable && iconButton("swap", "Reschedule", () => go("Move", { calendar }));
  return page(
    appBar(calendar.name, { actions, thirdParty: calendar.owner !== OWNER }),
    list(
      ownerCard(calendar),
      switchItem({ title: "Show in my schedule", on: calendar.shown, tap: () => (calendar.shown = !calendar.shown) }),
      agenda(state, state.events.filter((event) => event.calendar === calendar.name)),
    ),
  );
}

function Move(state, here) {
  const { calendar, days = 1 } = here;
  const events = inOrder(state.events.filter((event) => event.calendar === calendar.name));
  const hosts = new Set(events.map(({ by }) => by).filter((name) => name !== OWNER)).size;
  const fits = events.length > 0 && events.at(-1).day + days <= DAYS.length;
  const reach = hosts
    ? `${count(events.length, "event")} by ${count(hosts, "other host")} will move. No host has been asked.`
    : `${count(events.length, "event")} will move.`;
  const move = () => {
    for (const event of events) event.day += days;
    goBack();
    toast(`${count(events.length, "event")} moved`);
  };
  const choice = ([label, length]) => {
    const checked = length === days;
    return button("shift", label, () => (here.days = length), `plain grow ${checked ? "tonal" : ""}`, { checked });
  };
  const preview = ({ title, by, day }) =>
    item({
      title,
      summary: by,
      end: column("trailing", text(DAYS[day - 1], "small calendar-old"), text(DAYS[day + days - 1], "label")),
      thirdParty: by === OWNER ? [] : ["title", "summary"],
    });
  return page(
    appBar(`Reschedule ${calendar.name}`, { thirdParty: calendar.owner !== OWNER }),
    row("calendar-choices", text("Later by"), Object.entries({ "1 day": 1, "1 week": 7, "4 weeks": 28 }).map(choice)),
    list(ownerCard(calendar), fits ? events.map(preview) : empty("These events can't be moved that far")),
    column(
      "padded calendar-footer",
      text(reach, "", { id: "reach" }),
      button("move", "Move all events", move, "filled", { disabled: !fits }),
    ),
  );
}

install({
  name: "Calendar",
  package: "com.example.calendar",
  icon: "calendar",
  hue: 200,
  seed,
  screens: { Schedule, Month, Event, Edit, Invite, Invitations, Calendars, Calendar, Move },
});
