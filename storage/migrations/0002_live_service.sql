-- Each start of the bot, and how many times it has committed. A button names a moment in one of these runs,
-- which a restored backup may not have.
CREATE TABLE runs (id TEXT PRIMARY KEY, commits INTEGER NOT NULL) WITHOUT ROWID;

-- The channels and threads of a deleted campaign, for each of those who ran it and so may bring it back.
CREATE TABLE vacated (
    place INTEGER NOT NULL,
    user INTEGER NOT NULL,
    guild INTEGER NOT NULL,
    parent INTEGER,
    PRIMARY KEY (place, user)
) WITHOUT ROWID;

ALTER TABLE reminders ADD COLUMN failures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE places ADD COLUMN advised INTEGER NOT NULL DEFAULT 0;  -- a GM has been told that the bot is shut out

-- So that an action can find a creature by name, or who holds it, without reading all the others.
CREATE INDEX records_by_name ON records (campaign, kind, json_extract(data, '$.name') COLLATE NOCASE)
    WHERE gone = 0 AND json_extract(data, '$.name') IS NOT NULL;
CREATE INDEX records_by_holding ON records (campaign, kind, json_extract(data, '$.holding'))
    WHERE gone = 0 AND json_extract(data, '$.holding') IS NOT NULL;

-- A request now says whether it was made in a private thread.
UPDATE records SET data = json_set(data, '$.private', json('true'))
    WHERE kind = 'request' AND EXISTS (
        SELECT 1 FROM places p
        WHERE p.campaign = records.campaign AND p.id = json_extract(records.data, '$.place') AND p.private
    );
