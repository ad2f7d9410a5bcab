import subprocess
import sys

import pytest

LOWERING = """
import os
from desktop_miner.system.processes import give_way
start = os.nice(0)
for to_all in (False, False, True):
    give_way(to_all)
    print(os.nice(0))
print(start)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has classes of priority, not niceness.")
def test_the_watcher_its_workers_and_embedding_each_give_way_to_the_one_before():
    printed = subprocess.run([sys.executable, "-c", LOWERING], capture_output=True, check=True).stdout
    watcher, worker, embedding, start = map(int, printed.split())
    assert 10 <= watcher <= worker <= embedding == 19
    assert start > 10 or watcher < worker < embedding
