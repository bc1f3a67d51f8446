CREATE TABLE questions (
    id          TEXT PRIMARY KEY,
    agent_id    TEXT NOT NULL,
    project     TEXT NOT NULL,
    is_open     INTEGER NOT NULL,
    -- Taken off the inbox by the person. Agents can still read it.
    is_cleared  INTEGER NOT NULL DEFAULT 0,
    -- Some agent has been given the ending.
    is_read     INTEGER NOT NULL DEFAULT 0,
    -- The agent that asked has been given everything.
    is_settled  INTEGER NOT NULL DEFAULT 0,
    -- The wake bits that a wait uses when it names none.
    usual_wakes INTEGER NOT NULL,
    updated_at  INTEGER NOT NULL,
    asker       TEXT NOT NULL,
    -- What the inbox shows, so that listing never parses a spec.
    card        TEXT NOT NULL,
    state       TEXT NOT NULL
);
CREATE INDEX questions_in_inbox ON questions (is_open, updated_at) WHERE NOT is_cleared;
CREATE INDEX questions_by_project ON questions (project, is_open, updated_at);
CREATE INDEX questions_owed ON questions (agent_id) WHERE NOT is_settled;

-- Apart from the state, which is rewritten at every gesture.
CREATE TABLE definitions (
    question_id TEXT PRIMARY KEY REFERENCES questions ON DELETE CASCADE,
    definition  TEXT NOT NULL
);

CREATE TABLE events (
    question_id TEXT NOT NULL REFERENCES questions ON DELETE CASCADE,
    seq         INTEGER NOT NULL,
    -- 1 values, 2 comment, 4 error, 8 finalize, 0 never.
    wake        INTEGER NOT NULL,
    event       TEXT NOT NULL,
    PRIMARY KEY (question_id, seq)
) WITHOUT ROWID;

-- One for each reader, so that an agent reading another's question takes nothing from it.
CREATE TABLE cursors (
    question_id TEXT NOT NULL REFERENCES questions ON DELETE CASCADE,
    agent_id    TEXT NOT NULL,
    seq         INTEGER NOT NULL,
    PRIMARY KEY (question_id, agent_id)
) WITHOUT ROWID;

CREATE TABLE assets (
    question_id TEXT NOT NULL REFERENCES questions ON DELETE CASCADE,
    id          TEXT NOT NULL,
    media_type  TEXT NOT NULL,
    bytes       BLOB NOT NULL,
    PRIMARY KEY (question_id, id)
);
