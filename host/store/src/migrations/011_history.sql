-- 0 while `history` lacks the question, or has it as it was earlier. Every question starts so, the old ones too, and the
-- hub catches up in short turns.
ALTER TABLE questions ADD COLUMN is_indexed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX questions_to_index ON questions (is_indexed) WHERE is_indexed = 0;
CREATE TRIGGER question_changed AFTER UPDATE OF state, is_read ON questions WHEN new.is_indexed BEGIN
    UPDATE questions SET is_indexed = 0 WHERE id = new.id;
END;

CREATE INDEX questions_unread ON questions (updated_at) WHERE is_open = 0 AND is_read = 0;

CREATE TABLE history (
    -- In the order of asking. It is the rowid in `history_words`.
    number      INTEGER PRIMARY KEY,
    question_id TEXT NOT NULL UNIQUE REFERENCES questions ON DELETE CASCADE,
    project     TEXT NOT NULL,
    agent       TEXT NOT NULL,
    -- It is a hook's card.
    is_private  INTEGER NOT NULL,
    -- Of its words, so that a change which leaves them as they are costs the index nothing.
    digest      TEXT NOT NULL,
    answer      TEXT,
    -- Only for a request for permission. An index keeps copies of what it has forgotten, so these never enter it.
    own_words   TEXT,
    -- A JSON list, for excerpts.
    texts       TEXT NOT NULL
);
CREATE INDEX history_by_asker ON history (is_private, project, agent);
CREATE INDEX history_of_permissions ON history (number) WHERE own_words IS NOT NULL;

-- The words arrive split and folded, so the tokenizer only has to find the spaces. Two letters begin too many
-- words to look each one up, so those beginnings have entries of their own.
CREATE VIRTUAL TABLE history_words USING fts5 (
    words, content = '', contentless_delete = 1, tokenize = 'ascii', prefix = '2'
);
CREATE TRIGGER history_deleted AFTER DELETE ON history WHEN old.own_words IS NULL BEGIN
    DELETE FROM history_words WHERE rowid = old.number;
END;

-- Projects with widgets of their own, in which `agentui open` was run.
CREATE TABLE shelves (project TEXT PRIMARY KEY) WITHOUT ROWID;
