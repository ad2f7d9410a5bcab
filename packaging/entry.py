"""What a bundle runs, both as the app and as each of its child processes."""

import multiprocessing

multiprocessing.freeze_support()

from desktop_miner.cli.main import main  # noqa: E402

main()
