-- Format version 2. docs/format.md describes every column and blob.

PRAGMA user_version = 2;
