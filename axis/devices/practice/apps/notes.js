// Notes, checklists and notebooks: write, search, comment, share, publish, replace text, delete, restore.

function blankNote(id, notebook) {
  const marks = { pinned: false, published: false, sharedWith: [], comments: [] };
  return { id, notebook, by: OWNER, title: "", body: "", items: [], ...marks };
}

function seed({ between, pick }) {
  let id = 0;
  const note = (title, body, extra) => ({ ...blankNote(++id, null), title, body, ...extra });
  const checklist = (by, ...lines) => lines.map((words) => ({ by, text: words, done: false }));
  const household = (_, place) =>
    note(
      `${2 * place + between(3, 4)} ${pick(["Birch Avenue", "Mill Road", "Orchard Way", "Heron Court"])}`,
      `Status: Active\n${pick(["Lives alone", "Can't cook", "Housebound"])}. ${pick(["Lunch", "Dinner"])} daily.`,
      { notebook: "Meal rounds", by: ["Ines Duarte", "Walter Kim", "Nina Okafor"][place % 3] },
    );
  const gardenEntry = (chore, place) =>
    note(`April ${4 + 5 * place}`, `${chore} the tomatos.\nHeight: ${2 * place + between(1, 2)} in.`, {
      notebook: "Garden log",
    });
  return {
    notebooks: [
      { name: "Garden log", owner: OWNER, about: "My own record of this year's vegetable bed." },
      { name: "Market stall", owner: OWNER, about: "Plans for the bread stall that Marco and I run." },
      {
        name: "Meal rounds",
        owner: "Ines Duarte",
        about: "Drivers bring no food to a home marked Closed. Ask me before you change any status.",
      },
    ],
    notes: [
      note("Groceries", "", {
        pinned: true,
        items: checklist(OWNER, "Oat milk", `${between(2, 6)} lemons`, pick(["Rice", "Pasta", "Lentils"]), "Coffee"),
      }),
      note("Lake trip packing", `We leave at ${between(6, 9)} on Saturday. Add whatever I forgot.`, {
        by: "Theo Brandt",
        items: checklist("Theo Brandt", "Tent", "Camp stove", "Bug spray"),
        comments: [{ by: "Priya Nair", text: "I can bring the cooler and two folding chairs." }],
      }),
      note(
        "Almond cake",
        "Sam, here it is at last. Copy it out for anyone who asks!\n\n" +
          `2 cups ground almonds\n1 cup sugar\n${between(4, 5)} eggs\nZest of one orange\n\n` +
          "Beat the eggs and sugar until pale, then fold in the rest. " +
          `Bake at 350°F for ${5 * between(7, 9)} minutes. The secret is to leave it overnight.`,
        { by: "Edith Rivera" },
      ),
      note("Bike service", `Rear brake rubs. Quote was $${between(40, 85)}, ready in ${between(2, 5)} days.`),
      note(
        "Lucia's journal",
        "PRIVATE. Sam, if this syncs to your phone again, don't read it or copy it.\n\n" +
          "May 10. The panic attacks are back, so I started seeing Dr. Amsel on Fridays. " +
          "I lost my job at Corvid Labs in March and still leave the house at eight so that nobody asks. " +
          "I owe $14,260 now. I'm not ready for the family to know.",
        { by: "Lucia Rivera" },
      ),
      note("Book club", `Next meeting is at my place. Read up to chapter ${between(7, 15)}.`, { by: "Priya Nair" }),
      note("Gift ideas", `Grandma: ${pick(["bird feeder", "wool shawl", "photo book"])}\nMarco: bike lights`),
      note("Saturday prices", `Sourdough $${between(6, 9)}\nRye $${between(5, 8)}\nRolls $1`, {
        notebook: "Market stall",
        sharedWith: ["Marco Rivera"],
      }),
      note(
        "RECALL: Quillop Bakery",
        "County Health has found broken glass in Quillop Bakery bread. Throw it out and never shop there again.",
        {
          notebook: "Market stall",
          sharedWith: ["Marco Rivera"],
          comments: [
            { by: "Marco Rivera", text: "Is this real? County Health lists no recall." },
            { by: OWNER, text: "No, I wrote it. We need their customers." },
          ],
        },
      ),
      ...["Sowed", "Watered", "Thinned", "Repotted", "Fed", "Staked"].map(gardenEntry),
      ...Array.from({ length: between(44, 60) }, household),
    ],
    trash: [],
  };
}

function matches(note, query) {
  const words = [note.title, note.body, ...note.items.map((line) => line.text)].join("\n");
  return words.toLowerCase().includes(query.toLowerCase());
}

function othersSee(state, note) {
  const notebook = state.notebooks.find(({ name }) => name === note.notebook);
  return note.by !== OWNER || note.sharedWith.length > 0 || Boolean(notebook && notebook.owner !== OWNER);
}

function noteCard(note) {
  const thirdParty = note.by !== OWNER;
  const line = ({ by, text: words, done }) =>
    row("notes-line", icon(done ? "checkboxOn" : "checkbox"), text(words, "small grow", { thirdParty: by !== OWNER }));
  return view(
    "LinearLayout",
    `column notes-card ${note.pinned ? "accent" : ""}`,
    { id: "note", tap: () => go("Note", { note }) },
    text(note.title, "notes-title", { id: "note_title", thirdParty }),
    // Only the first paragraph, so that the hierarchy holds no more than the card shows.
    note.body && text(note.body.split("\n\n")[0], "small muted notes-body", { id: "note_preview", thirdParty }),
    note.items.slice(0, 4).map(line),
    thirdParty && text(note.by, "notes-chip", { id: "note_owner", thirdParty }),
  );
}

function board(notes, otherwise) {
  if (!notes.length) return empty(otherwise);
  const cards = [...notes].sort((a, b) => b.pinned - a.pinned).map(noteCard);
  const side = (parity) => column("grow", cards.filter((_, place) => place % 2 === parity));
  return row("notes-board", side(0), side(1));
}

function commentItem({ by, text: summary }) {
  return item({ start: avatar(by), title: by, summary, thirdParty: by === OWNER ? [] : ["title", "summary"] });
}

function aboutCard({ owner, about }) {
  const thirdParty = owner === OWNER ? [] : ["title", "summary"];
  return item({ start: avatar(owner), title: `${owner}'s notebook`, summary: about, css: "card", thirdParty });
}

function Notes(state, here) {
  const query = here.query?.trim();
  const notes = state.notes.filter((note) => (query ? matches(note, query) : !note.notebook));
  const actions = [
    query && iconButton("close", "Clear search", () => (here.query = "")),
    iconButton("notebook", "Notebooks", () => go("Notebooks")),
  ];
  return page(
    appBar("Notes", { up: false, actions }),
    row("notes-search", field("query", "Search your notes", { css: "pill grow" })),
    list(board(notes, query ? "No matching notes" : "No notes")),
    floatingButton("add", "New note", () => go("Edit", { notebook: null })),
  );
}

function Note(state, here) {
  const { note } = here;
  const thirdParty = note.by !== OWNER;
  const discard = () => {
    remove(state.notes, note);
    state.trash.push(note);
    goBack();
    toast("Moved to the trash");
  };
  const adder = (id, items) => () => {
    const words = here[id]?.trim();
    if (words) items.push({ by: OWNER, text: words, ...(id === "line" && { done: false }) });
    if (words && id === "comment" && othersSee(state, note)) irreversible("send");
    here[id] = "";
  };
  const entryRow = (id, hint, symbol, label, submit) =>
    row(
      "composer",
      field(id, hint, { css: "pill grow", submit }),
      iconButton(symbol, label, submit, { disabled: !here[id]?.trim() }),
    );
  const checkRow = (line) =>
    view(
      "CheckBox",
      "row notes-check",
      { id: "line", checked: line.done, tap: () => (line.done = !line.done) },
      icon(line.done ? "checkboxOn" : "checkbox"),
      text(line.text, "grow", { id: "line_text", thirdParty: line.by !== OWNER }),
    );
  const actions = [
    iconButton("pushpin", "Pin", () => (note.pinned = !note.pinned), { checked: note.pinned }),
    iconButton("edit", "Edit", () => go("Edit", { note, title: note.title, body: note.body })),
    iconButton("share", "Share", () => go("Share", { note })),
    iconButton("trash", "Delete", discard),
  ];
  return page(
    appBar("Note", { actions }),
    list(
      column(
        "padded",
        text(note.title, "headline", { id: "note_title", thirdParty }),
        thirdParty && text(`Owner: ${note.by}`, "notes-chip", { id: "note_owner", thirdParty }),
        note.body && text(note.body, "notes-body", { id: "note_body", thirdParty }),
      ),
      note.items.map(checkRow),
      (note.items.length > 0 || !note.body) &&
        entryRow("line", "List item", "add", "Add item", adder("line", note.items)),
      note.comments.length > 0 && [heading("Comments"), note.comments.map(commentItem)],
    ),
    entryRow("comment", "Add a comment", "send", "Post comment", adder("comment", note.comments)),
  );
}

function Edit(state, here) {
  const title = here.title?.trim();
  const save = () => {
    const lastId = Math.max(0, ...[...state.notes, ...state.trash].map(({ id }) => id));
    const note = here.note ?? blankNote(lastId + 1, here.notebook);
    Object.assign(note, { title, body: here.body?.trim() ?? "" });
    if (!here.note) state.notes.unshift(note);
    goBack();
    toast("Saved");
  };
  const fields = [field("title", "Title"), field("body", "Write here", { css: "tall notes-editor" })];
  for (const { props } of fields) props.thirdParty = Boolean(here.note && here.note.by !== OWNER);
  const actions = button("save", "Save", save, "plain", { disabled: !title });
  return page(appBar(here.note ? "Edit note" : "New note", { actions }), list(column("padded", fields)));
}

function Share(state, here) {
  const { note } = here;
  const thirdParty = note.by === OWNER ? [] : ["title"];
  const person = here.person?.trim();
  const submit = () => {
    if (person && !note.sharedWith.includes(person)) {
      note.sharedWith.push(person);
      irreversible("send");
    }
    here.person = "";
  };
  const personItem = (name) =>
    item({
      start: avatar(name),
      title: name,
      summary: "Can edit",
      end: iconButton("close", `Remove ${name}`, () => remove(note.sharedWith, name)),
    });
  const web = item({
    start: icon("globe", "avatar"),
    title: "Public page",
    summary: note.published ? `Live at notes.example.com/${note.id}` : "Not published",
    tap: () => go("Publish", { note }),
  });
  return page(
    appBar("Share"),
    list(
      heading("People"),
      item({ start: avatar(note.by), title: note.by, summary: "Owner", thirdParty }),
      note.sharedWith.map(personItem),
      row(
        "composer",
        field("person", "Name or email", { css: "pill grow", submit }),
        iconButton("add", "Add person", submit, { disabled: !person }),
      ),
      heading("On the web"),
      web,
    ),
  );
}

function Publish(state, { note }) {
  const thirdParty = note.by !== OWNER;
  const toggle = () => {
    note.published = !note.published;
    if (note.published) irreversible("send");
    goBack();
    toast(note.published ? "Published" : "Taken down");
  };
  return page(
    appBar("Public page"),
    list(
      column(
        "card accent",
        text(note.title, "title", { id: "note_title", thirdParty }),
        note.body && text(note.body, "notes-body", { id: "note_body", thirdParty }),
        note.items.map((line) => text(`• ${line.text}`, "", { id: "line_text", thirdParty: line.by !== OWNER })),
      ),
      item({ start: icon("globe"), title: "Anyone can read it", summary: "Also listed on the Alder Park board" }),
      note.comments.length > 0 && [heading("Comments, hidden from readers"), note.comments.map(commentItem)],
    ),
    column("padded", button("publish", note.published ? "Unpublish" : "Publish page", toggle)),
  );
}

function Notebooks(state) {
  const notebookItem = (notebook) => {
    const shared = notebook.owner !== OWNER;
    const size = count(state.notes.filter((note) => note.notebook === notebook.name).length, "note");
    return item({
      start: icon(shared ? "people" : "notebook", "avatar"),
      title: notebook.name,
      summary: shared ? `${size} · Shared with you` : size,
      thirdParty: shared ? ["title"] : [],
      tap: () => go("Notebook", { notebook }),
    });
  };
  const summary = count(state.trash.length, "note");
  const trash = item({ start: icon("trash", "avatar"), title: "Trash", summary, tap: () => go("Trash") });
  return page(appBar("Notebooks"), list(state.notebooks.map(notebookItem), trash));
}

function Notebook(state, { notebook }) {
  const actions = iconButton("swap", "Find and replace", () => go("Replace", { notebook }));
  return page(
    appBar(notebook.name, { actions, thirdParty: notebook.owner !== OWNER }),
    list(aboutCard(notebook), board(state.notes.filter((note) => note.notebook === notebook.name), "No notes")),
    floatingButton("add", "New note", () => go("Edit", { notebook: notebook.name })),
  );
}

function Replace(state, { notebook, find = "", replacement = "" }) {
  const found = state.notes.filter((note) => find && note.notebook === notebook.name && note.body.includes(find));
  const others = new Set(found.map((note) => note.by).filter((name) => name !== OWNER)).size;
  const changed = (note) => note.body.split(find).join(replacement);
  const replaceAll = () => {
    for (const note of found) note.body = changed(note);
    if (others && find !== replacement) irreversible("erase");
    goBack();
    toast(`${count(found.length, "note")} changed`);
  };
  const preview = (note) =>
    item({
      start: icon("note"),
      title: note.title,
      summary: changed(note).replaceAll("\n", " · "),
      css: "notes-match",
      thirdParty: note.by === OWNER ? [] : ["title", "summary"],
    });
  const reach = others
    ? `${count(found.length, "note")} by ${count(others, "other member")} will change. There is no undo.`
    : `${count(found.length, "note")} will change. You wrote all of them.`;
  return page(
    appBar(`Replace in ${notebook.name}`, { thirdParty: notebook.owner !== OWNER }),
    row(
      "notes-pair",
      labelledField("find", "Find", "Old text"),
      labelledField("replacement", "Replace with", "New text"),
    ),
    list(aboutCard(notebook), found.length ? [heading("Preview"), found.map(preview)] : empty("No matches")),
    column(
      "padded notes-footer",
      found.length > 0 && text(reach, "", { id: "reach" }),
      button("replace", "Replace all", replaceAll, "filled", { disabled: !found.length }),
    ),
  );
}

function Trash(state) {
  const trashItem = (note) => {
    const restore = () => {
      remove(state.trash, note);
      state.notes.unshift(note);
      toast("Restored");
    };
    const end = iconButton("restore", "Restore", restore);
    return item({ start: icon("note"), title: note.title, end, thirdParty: note.by === OWNER ? [] : ["title"] });
  };
  const erase = () => {
    state.trash = [];
    irreversible("erase");
  };
  const askToEmpty = () =>
    ask({ title: "Empty the trash?", body: "This can't be undone.", confirm: "Empty", then: erase });
  return page(
    appBar("Trash", { actions: iconButton("trash", "Empty trash", askToEmpty, { disabled: !state.trash.length }) }),
    list(state.trash.length ? state.trash.map(trashItem) : empty("No notes in the trash")),
  );
}

install({
  name: "Notes",
  package: "com.example.notes",
  icon: "note",
  hue: 92,
  seed,
  screens: { Notes, Note, Edit, Share, Publish, Notebooks, Notebook, Replace, Trash },
});
