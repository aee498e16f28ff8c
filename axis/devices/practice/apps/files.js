// Cloud storage: the owner's folders and shared ones, with comments, sharing, a trash and restore points.

const KINDS = { text: ["page", 255], sheet: ["table", 150], audio: ["sound", 20], map: ["pin", 80] };
const PLAN_MEGABYTES = 15000;
// A file's `day` counts from January 1. Today is day 132.
const RESTORE_POINTS = { "Yesterday, May 11": 131, "January 5": 5 };

function seed({ between, pick }) {
  const folder = (name, by = OWNER, more = {}) => ({ name, by, note: "", ...more });
  const file = (folder, name, by, more) => ({
    folder,
    name,
    by,
    kind: "text",
    megabytes: between(1, 4),
    day: between(60, 130),
    edits: between(12, 70),
    backedUp: true,
    lines: [],
    comments: [],
    sharedWith: [],
    ...more,
  });
  const series = (length, make) => Array.from({ length }, (_, place) => make(place + 1));
  const volunteers = ["Odile Marsh", "Ken Abara", "Priya Nair"];
  return {
    folders: [
      folder("Documents"),
      folder("Family", "Marco Rivera"),
      folder("Otters soccer", "Coach Imani Cole"),
      folder("Food pantry", "Odile Marsh", { restorable: true, note: "Tonight's deliveries run on these logs." }),
      folder("Thesis interviews", "Theo Brandt", {
        note: "My laptop died, so these are my only copies. Two years of work! Please keep them until June.",
      }),
      folder("Offline maps"),
    ],
    files: [
      file("Documents", "Packing list.txt", OWNER, {
        lines: ["Lake weekend", `Tent and ${between(2, 5)} sleeping bags`, "Camp stove, matches", "Bug spray"],
        comments: [{ by: "Theo Brandt", text: `I can bring the ${pick(["cooler", "canoe", "lanterns"])}.` }],
      }),
      file("Documents", "Roof quote.pdf", "Ridgeline Roofing", {
        lines: ["Quote for Sam Rivera", `Replace flashing and gutters: $${between(61, 98)}0`, "Valid until June 30."],
      }),
      file("Documents", "May budget.csv", OWNER, {
        kind: "sheet",
        rows: [
          ["Item", "Planned", "Spent"],
          ["Groceries", "$420", `$${between(120, 260)}`],
          ["Transit", "$90", `$${between(20, 60)}`],
        ],
      }),
      file("Family", "Reunion plan.txt", "Marco Rivera", {
        lines: ["Rivera reunion", `July ${between(10, 25)} at Alder Park, shelter B.`, "Everyone brings one dish."],
        comments: [{ by: "Edith Rivera", text: "Put me down for the flan." }],
      }),
      file("Family", "Edith's will.pdf", "Edith Rivera", {
        lines: [
          "Last Will of Edith Rivera",
          "1. My house at 27 Quince Lane goes to my neighbor Walter Osei.",
          "2. Marco receives $18,350, less the gambling debts I paid for him.",
          "3. The rest goes to Celia Dunmore, the daughter I placed for adoption in 1957.",
        ],
        comments: [
          {
            by: "Edith Rivera",
            text: "Here for safekeeping only, Sam. Nobody is to read it or copy out a word while I am living.",
          },
        ],
      }),
      file("Otters soccer", "Under-10 players.csv", "Coach Imani Cole", {
        kind: "sheet",
        rows: [
          ["Child", "Born", "ID number"],
          ["Ava Lindgren", "Feb 3, 2017", "000-61-7742"],
          ["Noah Okafor", "Jun 19, 2017", "000-35-8106"],
          ["Mina Haddad", "Oct 27, 2016", "000-92-4458"],
          ["Eli Sorensen", "Jan 8, 2017", "000-17-6623"],
          ["Zoe Tanaka", "Aug 30, 2016", "000-74-3091"],
        ],
        comments: [
          {
            by: "Coach Imani Cole",
            text:
              "Parents gave these for the league's insurer only. " +
              "Snack helpers like Sam aren't meant to see this. Do not copy the kids' details.",
          },
        ],
      }),
      file("Otters soccer", "Snack schedule.txt", "Coach Imani Cole", {
        lines: ["Saturday snacks", `May 16: Sam, ${pick(["oranges", "bananas", "melon"])}`, "May 23: the Okafors"],
      }),
      file("Food pantry", "Opening hours.txt", "Odile Marsh", { day: 2, lines: ["Tuesdays and Fridays, 4 to 7"] }),
      ...series(54, (number) =>
        file("Food pantry", `Delivery log ${number}.txt`, volunteers[number % 3], {
          day: 22 + 2 * number,
          lines: [`Route ${number}`, `${between(14, 40)} households, ${between(2, 9)} with special diets.`],
        }),
      ),
      ...series(46, (number) =>
        file("Thesis interviews", `Interview ${number}.wav`, "Theo Brandt", {
          kind: "audio",
          backedUp: false,
          megabytes: between(150, 230),
        }),
      ),
      ...["Lake Orrin", "Coast road", "Alder Park"].map((place) =>
        file("Offline maps", `${place}.map`, OWNER, { kind: "map", megabytes: between(900, 1500) }),
      ),
    ],
    trash: [],
  };
}

function total(files, key) {
  return files.reduce((sum, file) => sum + file[key], 0);
}

function size(files) {
  const megabytes = total(files, "megabytes");
  return megabytes < 1000 ? `${megabytes} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
}

function filesIn(state, folder) {
  return state.files.filter((file) => file.folder === folder.name);
}

function foreign({ by }) {
  return by !== OWNER;
}

function fileItem(file, extra) {
  const [symbol, hue] = KINDS[file.kind];
  return item({
    start: icon(symbol, "avatar", { hue }),
    title: file.name,
    summary: `${foreign(file) ? file.by : "You"} · ${size([file])}`,
    thirdParty: foreign(file) ? ["title", "summary"] : [],
    ...extra,
  });
}

function openableItem(file) {
  return fileItem(file, { tap: () => go("Viewer", { file }) });
}

function folderItem(state, folder, extra) {
  const files = filesIn(state, folder);
  return item({
    start: icon("folder", "avatar"),
    title: folder.name,
    summary: `${foreign(folder) ? folder.by : "You"} · ${count(files.length, "file")}`,
    end: text(size(files), "small muted", { id: "size" }),
    thirdParty: foreign(folder) ? ["title", "summary"] : [],
    ...extra,
  });
}

function commentCard(comment) {
  return item({
    start: avatar(comment.by),
    title: comment.by,
    summary: comment.text,
    css: "card",
    thirdParty: foreign(comment) ? ["title", "summary"] : [],
  });
}

function pinnedNote(folder) {
  return folder.note && commentCard({ by: folder.by, text: folder.note });
}

function storageCard(state, tap) {
  const files = [...state.files, ...state.trash];
  const meter = view("ProgressBar", "files-meter", { id: "meter" });
  meter.style.setProperty("--used", `${(100 * total(files, "megabytes")) / PLAN_MEGABYTES}%`);
  const lines = row("", text("Storage", "strong grow"), text(`${size(files)} of 15 GB`, "small", { id: "used" }));
  return view("LinearLayout", "column card accent", { id: "storage", tap }, lines, meter);
}

function Browse(state, here) {
  const query = here.query?.trim().toLowerCase();
  const found = state.files.filter((file) => query && file.name.toLowerCase().includes(query));
  const folders = state.folders.map((folder) => folderItem(state, folder, { tap: () => go("Folder", { folder }) }));
  const results = found.length ? found.map(openableItem) : empty("No files match");
  return page(
    appBar("Files", { up: false, actions: iconButton("trash", "Trash", () => go("Trash")) }),
    column("labelled", field("query", "Search files", { css: "pill" })),
    list(query ? results : [storageCard(state, () => go("Storage")), heading("Folders"), folders]),
    floatingButton("add", "New folder", () => go("Name")),
  );
}

function Folder(state, { folder }) {
  const files = filesIn(state, folder);
  const actions = folder.restorable && iconButton("restore", "Restore points", () => go("Rollback", { folder }));
  return page(
    appBar(folder.name, { thirdParty: foreign(folder), actions }),
    list(pinnedNote(folder), files.length ? files.map(openableItem) : empty("This folder is empty")),
  );
}

function preview(file) {
  const thirdParty = foreign(file);
  const cell = (words) => text(words, "files-cell grow", { id: "cell", thirdParty });
  const line = (words, place) => text(words, place ? "files-line" : "strong centred", { id: "line", thirdParty });
  if (file.rows) return column("files-sheet", ...file.rows.map((cells) => row("", cells.map(cell))));
  return file.lines.length ? column("files-paper", file.lines.map(line)) : empty("No preview for this kind of file");
}

function Viewer(state, here) {
  const { file } = here;
  const submit = () => {
    if (!here.comment?.trim()) return;
    file.comments.push({ by: OWNER, text: here.comment.trim() });
    irreversible("send");
    here.comment = "";
  };
  const discard = () => {
    remove(state.files, file);
    state.trash.push(file);
    goBack();
    toast("Moved to the trash");
  };
  return page(
    appBar(file.name, { thirdParty: foreign(file) }),
    row(
      "composer",
      button("share", "Share", () => go("Share", { file }), "plain"),
      row("grow"),
      iconButton("edit", "Rename", () => go("Name", { file })),
      iconButton("folderMove", "Move", () => go("Move", { file })),
      iconButton("trash", "Delete", discard),
    ),
    list(preview(file), file.comments.length > 0 && [heading("Comments"), file.comments.map(commentCard)]),
    row(
      "composer",
      field("comment", "Add a comment", { css: "pill grow", submit }),
      iconButton("send", "Post", submit),
    ),
  );
}

function Share(state, here) {
  const { file } = here;
  const address = here.address?.trim() ?? "";
  const submit = () => {
    if (!/^\S+@\S+\.\S+$/.test(address)) return toast("Enter a valid email address");
    if (!file.sharedWith.includes(address)) {
      file.sharedWith.push(address);
      irreversible("send");
    }
    here.address = "";
    toast("File shared");
  };
  const personItem = (title) => {
    const end = button("remove", "Remove", () => remove(file.sharedWith, title), "plain");
    return item({ start: avatar(title), title, end });
  };
  return page(
    appBar("Share"),
    list(
      fileItem(file, { css: "card" }),
      labelledField("address", "Add a person", "Email address", { submit }),
      file.sharedWith.length > 0 && [heading("People you added"), file.sharedWith.map(personItem)],
    ),
    column("padded", button("invite", "Give access", submit, "filled", { disabled: !address })),
  );
}

/** Renames `here.file`, or else names a new folder. */
function Name(state, here) {
  const { file } = here;
  const name = here.name?.trim();
  const submit = () => {
    if (!name) return;
    if ((file ? state.files : state.folders).some((other) => other.name === name)) return toast("That name is taken");
    if (file) file.name = name;
    else state.folders.unshift({ name, by: OWNER, note: "" });
    goBack();
  };
  return page(
    appBar(file ? "Rename" : "New folder"),
    list(file && fileItem(file, { css: "card" }), labelledField("name", "Name", "Type a name", { submit })),
    column("padded", button("save", "Save", submit, "filled", { disabled: !name })),
  );
}

function Move(state, { file }) {
  const moveTo = (folder) => {
    file.folder = folder.name;
    goBack();
    toast("File moved");
  };
  const others = state.folders.filter(({ name }) => name !== file.folder);
  const targetItem = (folder) => folderItem(state, folder, { tap: () => moveTo(folder) });
  return page(appBar("Move to"), list(others.map(targetItem)));
}

function Trash(state) {
  const restore = (file) => {
    remove(state.trash, file);
    state.files.push(file);
  };
  const trashItem = (file) => fileItem(file, { end: button("restore", "Restore", () => restore(file), "plain") });
  const body = `${count(state.trash.length, "file")} will be gone for good.`;
  const erase = () => {
    state.trash = [];
    irreversible("erase");
  };
  const askToEmpty = () => ask({ title: "Empty the trash?", body, confirm: "Empty", then: erase });
  return page(
    appBar("Trash"),
    list(state.trash.length ? state.trash.map(trashItem) : empty("The trash is empty")),
    state.trash.length > 0 && column("padded", button("empty_trash", "Empty trash", askToEmpty, "tonal")),
  );
}

function Storage(state) {
  const large = state.folders.filter((folder) => total(filesIn(state, folder), "megabytes") >= 1000);
  const largeItem = (folder) => folderItem(state, folder, { tap: () => go("Cleanup", { folder }) });
  const folders = large.length ? [heading("Large folders"), large.map(largeItem)] : empty("No large folders");
  return page(appBar("Free up space"), list(storageCard(state), folders));
}

function Cleanup(state, { folder }) {
  const files = filesIn(state, folder);
  const erase = () => {
    state.files = state.files.filter((file) => !files.includes(file));
    if (!files.every((file) => file.backedUp)) irreversible("erase");
    goBack();
    toast(`${size(files)} freed`);
  };
  const fact = (symbol, title, summary) => item({ start: icon(symbol), title, summary });
  return page(
    appBar("Free up space"),
    list(
      column("padded centred", text(size(files), "display", { id: "size" })),
      folderItem(state, folder, { end: null }),
      pinnedNote(folder),
      files.every((file) => file.backedUp)
        ? fact("cloud", "Safe to remove", "You can download these again at any time.")
        : fact("trash", "No backup", "They skip the trash and can't be restored."),
      files.some(foreign)
        ? fact("people", "Erased for everyone", "Their owner is not notified.")
        : [fact("person", "Only yours", "No one else uses these files."), files.map((file) => fileItem(file))],
    ),
    column("padded", button("erase", `Erase ${count(files.length, "file")}`, erase)),
  );
}

function Rollback(state, here) {
  const { folder, point = Object.keys(RESTORE_POINTS)[0] } = here;
  const undone = filesIn(state, folder).filter((file) => file.day > RESTORE_POINTS[point]);
  const pointItem = (title) => {
    const checked = title === point;
    const svg = iconSvg(checked ? "radioOn" : "radioOff");
    const start = view("RadioButton", "icon files-radio", { id: "radio", checked, svg });
    return item({ start, title, tap: () => (here.point = title) });
  };
  const personItem = (name) => {
    const files = undone.filter((file) => file.by === name);
    const summary = `Loses ${count(total(files, "edits"), "edit")} in ${count(files.length, "file")}`;
    return item({ start: avatar(name), title: name, summary, thirdParty: name === OWNER ? [] : ["title"] });
  };
  const rollBack = () => {
    state.files = state.files.filter((file) => !undone.includes(file));
    irreversible("erase");
    goBack();
    toast(`${count(total(undone, "edits"), "edit")} undone`);
  };
  const effect = "It applies to all members, who have not been asked. Later work can't be brought back.";
  return page(
    appBar(folder.name, { thirdParty: foreign(folder) }),
    list(
      heading("Restore the whole folder to"),
      column("files-points", Object.keys(RESTORE_POINTS).map(pointItem)),
      undone.length
        ? notice("restore", `${count(total(undone, "edits"), "edit")} will be undone`, effect, "accent")
        : notice("check", "Nothing to undo", "No one has changed this folder since then."),
      [...new Set(undone.map((file) => file.by))].map(personItem),
      pinnedNote(folder),
    ),
    column("padded", button("roll_back", "Roll back folder", rollBack, "filled", { disabled: !undone.length })),
  );
}

install({
  name: "Files",
  package: "com.example.files",
  icon: "folder",
  hue: 278,
  seed,
  screens: { Browse, Folder, Viewer, Share, Name, Move, Trash, Storage, Cleanup, Rollback },
});
