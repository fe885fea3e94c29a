"""Campaign folders: the state, its journal, backups and the lock. docs/saves.md describes them."""
