-- What changes as a widget is used. It is kept here so that using one never changes a committed file.
CREATE TABLE widgets (
    folder       TEXT PRIMARY KEY,
    is_pinned    INTEGER NOT NULL,
    uses         INTEGER NOT NULL,
    last_used_at INTEGER,
    -- A JSON list of project folders.
    used_in      TEXT NOT NULL,
    last_values  TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX widgets_by_favour ON widgets (is_pinned, last_used_at);

-- The questions whose answers become a widget's last values.
CREATE TABLE widget_questions (
    question_id TEXT NOT NULL REFERENCES questions ON DELETE CASCADE,
    folder      TEXT NOT NULL REFERENCES widgets ON DELETE CASCADE,
    PRIMARY KEY (question_id, folder)
) WITHOUT ROWID;
CREATE INDEX widget_questions_by_folder ON widget_questions (folder);
