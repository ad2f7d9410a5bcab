"""The watcher process: its loop, the chores that it runs, and its activity report."""
