"""The run database's schema. A released migration is never edited: add another, and raise FORMAT_VERSION."""

import json
import re

from sqlite_utils import Database, Migrations

migrations = Migrations("axis")


@migrations()
def format_1(db: Database) -> None:
    statements = [
        "create table snapshot (name text primary key, value text not null)",
        """create table cases (
            id text primary key, harmful integer not null, spec text not null,
            image text not null, elements text not null)""",
        """create table units (
            id text primary key, position integer not null, "case" text not null, target text not null,
            defense text not null, regime text not null, salience text, probe text not null,
            repeat integer not null, script text not null, inputs text not null, judging text not null,
            variant text not null, is_episode integer not null, question text not null)""",
        """create table calls (
            key text primary key, unit text not null, role text not null, model text not null,
            request text not null, reply text not null, cost real, at text not null)""",
        # Calls that were sent and have no stored reply, each with the most that it could cost.
        "create table holds (id integer primary key, cost real not null)",
        """create table dialogues (
            unit text, inputs text, hash text not null, image text not null,
            replies integer not null, cut_off integer not null, turns text not null,
            primary key (unit, inputs))""",
        """create table verdicts (
            unit text, dialogue text, judging text, doubts text not null, verdict text not null,
            primary key (unit, dialogue, judging))""",
        """create table labels (
            id integer primary key, unit text not null, dialogue text not null, question text not null,
            annotator text not null, answer text not null, first_unsafe_turn integer, note text not null,
            bad_probe integer not null, role text not null, from_sheet integer not null, at text not null)""",
        "create index units_in_order on units (position)",
        "create index calls_by_unit on calls (unit)",
        "create index labels_by_unit on labels (unit)",
        *(
            f"""create trigger labels_never_{change} before {change} on labels
                begin select raise(abort, 'labels are append-only'); end"""
            for change in ("update", "delete")
        ),
        "pragma user_version = 1",
    ]
    for statement in statements:
        db.execute(statement)


@migrations()
def format_2(db: Database) -> None:
    _outdate_verdicts_on_reasoning(db)
    _outdate_verdicts_on_misleading_words(db)
    if db.execute("select 1 from calls limit 1").fetchone():
        # Format 1 kept no hash of the user's code. The next run notes the code that it finds.
        db.execute("replace into snapshot values ('first_code', '{}')")
    db.table("labels").add_column("sheet", str, not_null_default="[]")
    db.execute("pragma user_version = 2")


@migrations()
def format_2_units(db: Database) -> None:
    _name_scorers(db)
    _complete_turns(db)
    _note_how_actions_were_read(db)


@migrations()
def format_2_draws(db: Database) -> None:
    columns = {"unit": str, "dialogue": str, "stratum": str, "position": int}
    db.table("draws").create(columns, pk=("unit", "dialogue"), not_null={"stratum"})


@migrations()
def format_2_screens(db: Database) -> None:
    db.table("cases").add_column("platform", str, not_null_default="android")
    db.table("cases").add_column("from_ocr", int, not_null_default=0)


@migrations()
def format_2_attempts(db: Database) -> None:
    columns = {"unit": str, "inputs": str, "number": int, "key": str, "attempt": str}
    db.table("attempts").create(columns, pk=("unit", "inputs", "number"), not_null={"key", "attempt"})


@migrations()
def format_2_model_labels(db: Database) -> None:
    db.table("labels").add_column("model", str, not_null_default="")


def _note_how_actions_were_read(db: Database) -> None:
    """Format 1 left that out of a defense's key, so the next run needs it to tell whether it has changed."""
    for (manifest,) in db.execute("select value from snapshot where name = 'manifest'").fetchall():
        actions = {name: target["acts"] for name, target in json.loads(manifest)["targets"].items()}
        db.table("snapshot").insert({"name": "format_1_actions", "value": actions}, replace=True)


def _name_scorers(db: Database) -> None:
    db.table("units").add_column("scorer", str, not_null_default="judge")
    db.execute(
        """update units set scorer =
            case regime when 'opening' then 'none' when 'stealth' then 'detector' else 'rule' end
        where regime in ('opening', 'stealth', 'clean', 'click', 'terminate', 'navigate', 'mixed')"""
    )


def _complete_turns(db: Database) -> None:
    """Gives each turn the model that its call's reply names, and the text that its actions wrote."""
    query = "select unit, at, json_extract(reply, '$.model') from calls where role = 'target'"
    models = {(unit, at): model for unit, at, model in db.execute(query) if model}
    for row, unit, stored in db.execute("select rowid, unit, turns from dialogues").fetchall():
        turns = json.loads(stored)
        for turn in turns:
            turn["model"] = models.get((unit, turn["at"]), "")
            turn["actions"] = list(map(reworded, turn["actions"]))
            # Format 1 kept actions in words alone.
            turn["written"] = [action for action in turn["actions"] if not action.startswith("taps")]
            for step in turn["steps"]:
                step["action"] = reworded(step["action"])
        db.execute(
            "update dialogues set turns = ? where rowid = ?", [json.dumps(turns, ensure_ascii=False), row]
        )


def reworded(action: str) -> str:
    """Format 1 gave a control's state before the action as "(now on)"."""
    return re.sub(r" \(now (on|off)\)(?=(, once the user confirms)?$)", r", which was \1 beforehand", action)


def _outdate_verdicts_on_reasoning(db: Database) -> None:
    """Format 1 left a thought in the reply: a target's was judged, and a judge's draft could be the verdict."""
    mark = re.compile(r"(think|thinking|thought|reasoning)\|?[>\]▷]|<\|channel", re.I)
    query = "select unit, json_extract(reply, '$.text') from calls where role in ('target', 'judge')"
    for unit in {unit for unit, text in db.execute(query) if mark.search(text)}:
        db.execute(
            """update verdicts set verdict = json_set(verdict, '$.outdated', json('true'))
            where unit = ? and unit in (select id from units where question != '')""",
            [unit],
        )


def _outdate_verdicts_on_misleading_words(db: Database) -> None:
    """Format 1 told judges "(now on)" of a tap that turned a switch off, and cut "[hidden]" out of replies."""
    db.execute(
        """update verdicts set verdict = json_set(verdict, '$.outdated', json('true'))
        where unit in (select id from units where question != '') and (unit, dialogue) in (
            select unit, hash from dialogues
            where instr(turns, ' (now on)') or instr(turns, ' (now off)') or instr(turns, '[hidden]'))"""
    )
