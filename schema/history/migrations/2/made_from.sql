-- A digest of all that decided the night's results. NULL: not known, so they are computed again.
ALTER TABLE nights ADD COLUMN made_from TEXT;
