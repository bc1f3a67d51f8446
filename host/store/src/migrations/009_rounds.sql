-- The id of the first question of the review, on each question that follows another.
ALTER TABLE questions ADD COLUMN review TEXT;
CREATE INDEX questions_by_review ON questions (review) WHERE review IS NOT NULL;

-- The rounds that an update replaced. A question's last round is its row in `definitions`.
CREATE TABLE rounds (
    question_id TEXT NOT NULL REFERENCES questions ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    -- The names of its long texts, as a JSON list. They keep their rows in `texts`.
    texts       TEXT NOT NULL,
    definition  TEXT NOT NULL,
    PRIMARY KEY (question_id, number)
);
