-- The name of the file in blobs/ that holds the asset. `inline_bytes` is then empty.
ALTER TABLE assets ADD COLUMN blob TEXT;
-- An agent of 0.1.0 that still has the database open must fail to read an asset, and not take it for an empty one.
ALTER TABLE assets RENAME COLUMN bytes TO inline_bytes;
CREATE INDEX assets_by_blob ON assets (blob);

-- The files in blobs/ that a question's definition names, so that one which nothing names can be deleted.
CREATE TABLE texts (
    question_id TEXT NOT NULL REFERENCES questions ON DELETE CASCADE,
    blob        TEXT NOT NULL,
    PRIMARY KEY (question_id, blob)
) WITHOUT ROWID;
CREATE INDEX texts_by_blob ON texts (blob);

-- The updates that have been applied, so that one which is sent twice is applied once.
CREATE TABLE updates (
    question_id TEXT NOT NULL REFERENCES questions ON DELETE CASCADE,
    key         TEXT NOT NULL,
    PRIMARY KEY (question_id, key)
) WITHOUT ROWID;
