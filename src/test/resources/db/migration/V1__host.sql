-- A host's migration, in Flyway's usual place. It must never reach a world.
CREATE TABLE host_accounts (name TEXT);
