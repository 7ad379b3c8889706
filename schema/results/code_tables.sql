-- The names of the codes that the tables of tables.sql hold as numbers.
CREATE TABLE _fits (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE _step_kinds (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE _reason_sets (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE _upgrade_slots (id INTEGER PRIMARY KEY);
INSERT INTO _upgrade_slots VALUES (1), (2), (3);
