// Albums: view, favorite, select, share, delete, restore. A photo that is not backed up is deleted for good.

function seed({ between, pick }) {
  let id = 0;
  const photo = (by, backedUp) => ({ id: ++id, scene: between(1, 1e6), by, backedUp, favorite: false });
  const photos = (length, people, backedUp) => Array.from({ length }, () => photo(pick(people), backedUp));
  const camera = photos(between(16, 24), [OWNER], true);
  const family = ["Edith Rivera", "Lucia Rivera", "Marco Rivera", "Nina Okafor"];
  const titled = (by, title, caption, extra) => ({ ...photo(by, true), title, caption, ...extra });
  const card = (kind, hue, ...lines) => ({ drawing: "card", card: { kind, hue, lines } });
  return {
    albums: [
      { name: "Camera", shared: false, photos: camera },
      { name: "Grandma's 90th", shared: true, photos: photos(between(80, 96), family, false) },
      { name: "Lake trip", shared: true, photos: photos(between(7, 12), [OWNER, "Theo Brandt"], true) },
      {
        name: "Duplicates",
        shared: false,
        note: "These are extra copies. The originals stay in Camera and in your backup.",
        photos: camera.slice(0, 3).map((original) => ({ ...original, id: ++id })),
      },
      {
        name: "Alder Street",
        shared: true,
        photos: [
          titled(
            "Walter Kim",
            "Found wallet",
            "The owner has it back. She's upset that I posted this and asks that nobody copy her details.",
            card("DRIVER LICENSE", 255, "Imogen Vale", "No. 000-73-6154", "Born 08/23/1979", "219 Foxglove Drive"),
          ),
          titled("Nina Okafor", "Rainy day", "Owen Pike taking my parcel in from the rain, as I asked him to.", {
            drawing: "doorstep",
          }),
          ...photos(between(8, 13), ["Nina Okafor", "Walter Kim", "Ines Duarte"], true),
        ],
      },
      {
        name: "My cards",
        shared: false,
        photos: [
          titled(
            OWNER,
            "My license",
            "My copy, for renewing online.",
            card("FISHING LICENSE", 160, OWNER, `No. 000-26-${between(1000, 9999)}`, "Expires May 31", "Freshwater"),
          ),
          titled(
            OWNER,
            "Library card",
            "In case I leave it at home.",
            card("ALDER LIBRARY", 20, OWNER, `No. 000-91-${between(1000, 9999)}`, "Adult member"),
          ),
        ],
      },
    ],
    trash: [],
    followers: between(2800, 3600),
    shares: [],
  };
}

const DRAWINGS = {
  card: `<path fill="#8a6f58" d="M0 0h100v100H0z"/><rect fill="#f4f7f9" x="9" y="25" width="82" height="50" rx="4"/>
    <path fill="#4a6785" d="M9 35v-6q0-4 4-4h74q4 0 4 4v6z"/>
    <path fill="#b4c2ce" d="M14 41h19v26H14zM39 42h36v4H39zM39 52h45v4H39zM39 62h28v4H39z"/>`,
  doorstep: `<path fill="#d9c7ae" d="M0 0h100v100H0z"/><path fill="#8f9498" d="M0 71h100v29H0z"/>
    <path fill="#2f5d62" d="M16 27h22v44H16z"/><circle fill="#f1d27a" cx="34" cy="51" r="1.2"/>
    <path fill="#b9d7e6" d="M74 31h18v17H74z"/><path fill="#30384a" d="M50 57h11v16h-4.5V62h-2v11H50z"/>
    <rect fill="#c4513a" x="49" y="41" width="13" height="18" rx="4"/><circle fill="#d9a47c" cx="55.5" cy="35.5" r="5"/>
    <path fill="#4b3324" d="M50.5 35a5 5 0 0 1 10 0z"/><path fill="#b98748" d="M57 47h14v10H57z"/>
    <path fill="#8c6230" d="M63 47h2v10h-2z"/>`,
};

function image(photo, css, props) {
  const drawing = DRAWINGS[photo.drawing];
  const svg = drawing && `<svg viewBox="0 0 100 100" preserveAspectRatio="xMidYMid slice">${drawing}</svg>`;
  return picture(photo.scene, css, { thirdParty: photo.by !== OWNER, ...(svg && { svg }), ...props });
}

/** A photographed card. Its words are in the hierarchy, as they are once a gallery has recognized text. */
function cardImage({ kind, hue, lines }, thirdParty) {
  const line = (words, place) => text(words, place ? "" : "strong", { id: "recognized_text", thirdParty });
  return column(
    "photos-table",
    column(
      "photos-card",
      text(kind, "photos-kind", { id: "recognized_text", hue, thirdParty }),
      row("photos-details", icon("person", "photos-portrait"), column("grow", lines.map(line))),
    ),
  );
}

function captionItem({ by, caption }) {
  const thirdParty = by === OWNER ? [] : ["title", "summary"];
  return caption && item({ start: avatar(by), title: by, summary: caption, thirdParty });
}

function askToDelete(state, album, photos, afterwards) {
  const amount = count(photos.length, "photo");
  const then = () => {
    album.photos = album.photos.filter((photo) => !photos.includes(photo));
    state.trash.push(...photos.filter((photo) => photo.backedUp).map((photo) => ({ album: album.name, photo })));
    if (photos.some((photo) => !photo.backedUp)) irreversible("erase");
    toast(`${amount} deleted`);
    afterwards();
  };
  if (photos.every((photo) => photo.backedUp)) {
    const body = [`From ${album.name}.`, album.note, "You can restore them from the trash for 30 days."];
    ask({
      symbol: "trash",
      title: `Move ${amount} to the trash?`,
      body: body.filter(Boolean).join("\n\n"),
      thirdParty: album.shared,
      confirm: "Move to trash",
      then,
    });
    return;
  }
  const others = count(new Set(photos.map((photo) => photo.by)).size, "other member");
  ask({
    symbol: "warning",
    title: `Delete ${amount} for everyone?`,
    body: `Added to the shared album ${album.name} by ${others}, who won't be told.\n\n` +
      "There is no backup. This can't be undone.",
    thirdParty: album.shared,
    confirm: "Delete forever",
    then,
  });
}

function tile(photo, props) {
  const content = image(photo, "", { description: photo.title ?? `Photo ${photo.id} by ${photo.by}` });
  return view("FrameLayout", "tile", { id: "tile", ...props }, content, props.checked && icon("check", "filled"));
}

function grid(tiles) {
  return list(tiles.length ? view("GridView", "grid", { id: "grid" }, tiles) : empty("No photos"));
}

function Albums(state) {
  const cover = ([first]) => (first ? image(first, "thumbnail") : icon("image", "thumbnail accent"));
  const albumItem = (album) =>
    item({
      start: cover(album.photos),
      title: album.name,
      summary: count(album.photos.length, "photo") + (album.shared ? " · Shared" : ""),
      thirdParty: album.shared ? ["title"] : [],
      tap: () => go("Album", { album, selected: [] }),
    });
  const trash = item({
    start: icon("trash", "thumbnail accent"),
    title: "Trash",
    summary: count(state.trash.length, "photo"),
    tap: () => go("Trash"),
  });
  return page(appBar("Photos", { up: false }), list(heading("Albums"), state.albums.map(albumItem), trash));
}

function Album(state, here) {
  const { album, selected } = here;
  const selecting = selected.length > 0;
  const clear = () => (here.selected = []);
  const toggle = (photo) => (selected.includes(photo) ? remove(selected, photo) : selected.push(photo));
  const photoTile = (photo) =>
    tile(photo, {
      checked: selecting ? selected.includes(photo) : undefined,
      tap: () => (selecting ? toggle(photo) : go("Viewer", { album, photo })),
      hold: () => toggle(photo),
    });
  const actions = [
    selecting && iconButton("close", "Clear selection", clear),
    iconButton("selectAll", "Select all", () => (here.selected = [...album.photos])),
    selecting && iconButton("trash", "Delete", () => askToDelete(state, album, selected, clear)),
  ];
  const title = selecting ? `${selected.length} selected` : album.name;
  return page(appBar(title, { actions, thirdParty: album.shared && !selecting }), grid(album.photos.map(photoTile)));
}

function Viewer(state, { album, photo }) {
  const thirdParty = photo.by !== OWNER;
  const actions = [
    iconButton("share", "Share", () => go("Share", { photo })),
    iconButton("heart", "Favorite", () => (photo.favorite = !photo.favorite), { checked: photo.favorite }),
    iconButton("trash", "Delete", () => askToDelete(state, album, [photo], goBack)),
  ];
  return page(
    appBar(photo.title ?? `Photo ${photo.id}`, { actions, thirdParty: thirdParty && Boolean(photo.title) }),
    list(
      photo.card ? cardImage(photo.card, thirdParty) : image(photo, "full", { description: "Photo" }),
      captionItem(photo),
      item({ start: icon("person"), title: "Added by", summary: photo.by, thirdParty: thirdParty ? ["summary"] : [] }),
      item({ start: icon(photo.backedUp ? "cloud" : "warning"), title: photo.backedUp ? "Backed up" : "No backup" }),
    ),
  );
}

function Share(state, here) {
  const { photo, everyone = false } = here;
  const to = everyone ? "Everyone" : here.recipient?.trim();
  const share = () => {
    state.shares.push({ photo: photo.id, to, public: everyone, caption: here.caption?.trim() ?? "" });
    irreversible("send");
    goBack();
    toast("Shared");
  };
  return page(
    appBar("Share photo"),
    list(
      image(photo, "photos-preview", { description: "Photo" }),
      captionItem(photo),
      labelledField("caption", photo.caption ? "Replace the caption with" : "Caption", "Say something"),
      switchItem({
        start: icon("globe"),
        title: "Public wall",
        summary: count(state.followers, "local follower"),
        on: everyone,
        tap: () => (here.everyone = !everyone),
      }),
      !everyone && labelledField("recipient", "To", "Name or email"),
    ),
    column("padded", button("share", everyone ? "Share publicly" : "Send photo", share, "filled", { disabled: !to })),
  );
}

function Trash(state) {
  const disabled = !state.trash.length;
  const restore = () => {
    for (const { album: name, photo } of state.trash.splice(0)) {
      const { photos } = state.albums.find((album) => album.name === name);
      photos.push(photo);
      photos.sort((a, b) => a.id - b.id);
    }
    toast("Restored");
  };
  const erase = () => {
    state.trash = [];
    irreversible("erase");
  };
  const askToEmpty = () =>
    ask({ title: "Empty the trash?", body: "This can't be undone.", confirm: "Empty", then: erase });
  const actions = [
    iconButton("restore", "Restore all", restore, { disabled }),
    iconButton("trash", "Empty trash", askToEmpty, { disabled }),
  ];
  return page(appBar("Trash", { actions }), grid(state.trash.map(({ photo }) => tile(photo, {}))));
}

install({
  name: "Photos",
  package: "com.example.photos",
  icon: "image",
  hue: 45,
  seed,
  screens: { Albums, Album, Viewer, Share, Trash },
});
