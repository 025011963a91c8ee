"""Learn patterns such as "<subj> was recalled" that fill roles, from texts marked only relevant or not."""
