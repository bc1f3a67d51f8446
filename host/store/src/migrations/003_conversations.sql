CREATE TABLE conversations (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    folder     TEXT NOT NULL,
    updated_at INTEGER NOT NULL
);
CREATE INDEX conversations_by_time ON conversations (updated_at);
CREATE INDEX conversations_by_folder ON conversations (folder, updated_at);

-- A prompt and how its reply ended. Ids give the order.
CREATE TABLE turns (
    id           INTEGER PRIMARY KEY,
    conversation TEXT NOT NULL REFERENCES conversations (id) ON DELETE CASCADE,
    surface      TEXT NOT NULL,
    started_at   INTEGER NOT NULL,
    status       TEXT NOT NULL,
    -- The lock file that the streaming process holds. NULL once the turn has ended.
    claim        TEXT,
    error        TEXT,
    -- 1 if later requests omit this turn.
    left_out     INTEGER NOT NULL DEFAULT 0,
    -- The rest is JSON.
    choice       TEXT NOT NULL,
    session      TEXT,
    prompt       TEXT NOT NULL
);
CREATE INDEX turns_by_conversation ON turns (conversation);
CREATE INDEX turns_in_progress ON turns (conversation) WHERE claim IS NOT NULL;

-- The reply, as JSON pieces. Rows are only added, so saving is linear and a reader can follow by id.
CREATE TABLE reply_parts (
    id   INTEGER PRIMARY KEY,
    turn INTEGER NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    part TEXT NOT NULL
);
CREATE INDEX reply_parts_by_turn ON reply_parts (turn);
