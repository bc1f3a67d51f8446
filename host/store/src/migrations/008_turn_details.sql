-- JSON: the reply in its provider's own form, kept only if that holds state which the provider wants back.
ALTER TABLE turns ADD COLUMN verbatim TEXT;
-- JSON: the tokens that the provider counted.
ALTER TABLE turns ADD COLUMN usage TEXT;
-- Chosen by a page for its prompt, so that it can ask whether the prompt arrived.
ALTER TABLE turns ADD COLUMN receipt TEXT;
CREATE INDEX turns_by_receipt ON turns (receipt) WHERE receipt IS NOT NULL;
