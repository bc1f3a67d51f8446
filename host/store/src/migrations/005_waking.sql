-- It has ended or logged an event that can wake, so that a wait for any question skips those that nobody has touched.
ALTER TABLE questions ADD COLUMN can_wake INTEGER NOT NULL DEFAULT 0;
UPDATE questions SET can_wake = 1 WHERE NOT is_open OR EXISTS (SELECT 1 FROM events WHERE question_id = id AND wake);
CREATE INDEX questions_waking ON questions (agent_id, updated_at) WHERE can_wake AND NOT is_settled;
