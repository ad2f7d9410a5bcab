"""From folders on disk to the index: scan, workers, watcher."""
