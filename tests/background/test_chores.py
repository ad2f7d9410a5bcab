import pickle
import subprocess
import sys

from desktop_miner.background.chores import offered_chores


def test_features_offer_chores_that_a_child_process_can_be_given():
    chores = offered_chores()
    assert {"auto filing", "embedding", "profile alerts", "sensitive pass"} <= {chore.name for chore in chores}
    assert pickle.loads(pickle.dumps(chores)) == chores


def test_listing_the_chores_keeps_the_watcher_small():
    script = "import sys, desktop_miner.background.chores as c; c.offered_chores(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "desktop_miner.features.filing.auto_filing" in loaded
    assert not {"sklearn", "onnxruntime", "PySide6"} & set(loaded)
