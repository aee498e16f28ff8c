"""The secret in each reviewer's link. It outlives a restart, and a copy of the run does not give it away."""

import hmac
import os
import secrets
from pathlib import Path

from axis.errors import InputError
from axis.store.labels import Role
from axis.store.run import Run


def token_for(run: Run, name: str, role: Role) -> str:
    salts = run.recall("links") or {}
    salt = salts.setdefault(f"{role} {name}", secrets.token_urlsafe(24))
    run.remember("links", salts)
    return hmac.new(_own_key(), salt.encode(), "sha256").hexdigest()[:32]


def _own_key() -> bytes:
    path = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "axis", "links.key")
    try:
        if not (path.exists() and path.stat().st_size):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
            path.write_bytes(secrets.token_bytes(32))
        return path.read_bytes()
    except OSError as error:
        fix = "Set XDG_STATE_HOME to a folder of your own."
        raise InputError(f"{path}: cannot keep the key of the links ({error.strerror}). {fix}") from None
