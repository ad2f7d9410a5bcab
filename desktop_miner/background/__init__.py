"""The watcher as a process: its loop, its chores, and what it tells others."""
