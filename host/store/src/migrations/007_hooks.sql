-- Present on a card that stands for a client's own prompt: its subject and its stage.
ALTER TABLE questions ADD COLUMN hook TEXT;
CREATE INDEX questions_of_hooks ON questions (is_open, updated_at) WHERE hook IS NOT NULL;

-- The agent has been woken for the events up to this one, and is not woken for them again.
ALTER TABLE questions ADD COLUMN woken_seq INTEGER NOT NULL DEFAULT 0;
