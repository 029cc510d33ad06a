-- Ids are never reused, so that a button from a deleted campaign cannot act on a new one.
CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    home INTEGER  -- the channel it was started in; NULL for the server's open table
);
CREATE INDEX campaigns_by_guild ON campaigns (guild);
CREATE UNIQUE INDEX open_tables ON campaigns (guild) WHERE home IS NULL;

CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE
);
CREATE INDEX channels_by_campaign ON channels (campaign);

-- Every channel and thread that has an entry, with what is needed to tell who can see it once it is archived.
CREATE TABLE places (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    id INTEGER NOT NULL,
    parent INTEGER,
    private INTEGER NOT NULL,
    PRIMARY KEY (campaign, id)
) WITHOUT ROWID;

CREATE TABLE records (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    version INTEGER NOT NULL,
    gone INTEGER NOT NULL,
    data TEXT,  -- NULL once deleted
    PRIMARY KEY (campaign, kind, id)
);
CREATE INDEX records_in_play ON records (campaign, kind) WHERE data IS NOT NULL AND gone = 0;
CREATE INDEX records_gone ON records (campaign, kind, version) WHERE data IS NOT NULL AND gone = 1;

CREATE TABLE journal (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number INTEGER NOT NULL,
    at INTEGER NOT NULL,
    interaction INTEGER UNIQUE,
    tap TEXT,  -- names one member's tap on one button, so that a double tap acts once
    user INTEGER NOT NULL,
    place INTEGER NOT NULL,
    audience TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (campaign, number)
);
CREATE INDEX journal_taps ON journal (tap) WHERE tap IS NOT NULL;

CREATE TABLE posts (
    message INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    entry INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    webhook INTEGER NOT NULL
);
CREATE INDEX posts_by_entry ON posts (campaign, entry);

CREATE TABLE reminders (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    key TEXT NOT NULL,
    since INTEGER NOT NULL,
    sent INTEGER NOT NULL DEFAULT 0,
    due INTEGER,  -- NULL when reminders are off, or both have been sent
    PRIMARY KEY (campaign, key)
) WITHOUT ROWID;
CREATE INDEX reminders_due ON reminders (due) WHERE due IS NOT NULL;

CREATE TABLE portraits (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    digest TEXT NOT NULL,
    user INTEGER NOT NULL,
    image BLOB NOT NULL,
    PRIMARY KEY (campaign, digest)
);

-- Actions too long for a button's own id.
CREATE TABLE buttons (
    digest TEXT PRIMARY KEY,
    guild INTEGER NOT NULL,
    campaign INTEGER REFERENCES campaigns ON DELETE CASCADE,
    user INTEGER NOT NULL,
    action TEXT NOT NULL
);
CREATE INDEX buttons_by_campaign ON buttons (campaign);

CREATE TABLE macros (
    guild INTEGER NOT NULL,  -- 0 in a DM
    user INTEGER NOT NULL,
    name TEXT NOT NULL,
    dice TEXT NOT NULL,
    PRIMARY KEY (guild, user, name)
) WITHOUT ROWID;

CREATE TABLE departures (guild INTEGER PRIMARY KEY, due INTEGER NOT NULL);

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
