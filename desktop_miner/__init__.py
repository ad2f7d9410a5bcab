"""Desktop Miner."""
