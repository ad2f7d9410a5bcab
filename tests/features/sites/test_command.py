import json
import os
import subprocess
import sys

import pytest

from desktop_miner.errors import MinerError
from desktop_miner.library import Library
from tests.features.sites.site import page


def test_a_crawled_site_can_be_searched_at_once(site, folder, tmp_path):
    site.put("/", page("Welcome", "bees", "gone"))
    site.put("/bees", page("Swarming begins in May"))
    command = [sys.executable, "-m", "desktop_miner", "crawl", site.url, "--into", folder, "--delay=0", "--json"]
    result = json.loads(
        subprocess.check_output(command, env={**os.environ, "DESKTOP_MINER_HOME": str(tmp_path / "home")})
    )
    assert (result["saved"], result["unchanged"], result["skipped"]) == (2, 0, 1)
    assert result["files"][1] == {"url": site.url + "/bees", "path": str(folder / "bees.html")}
    with Library(tmp_path / "home") as library:
        assert library.status().files == 2
        assert [hit.path for hit in library.search.find("swarm").hits] == [str(folder / "bees.html")]


@pytest.mark.parametrize(
    "into, cause", [("note.txt", "is a file"), ("note.txt/a", "Cannot save"), ("home/a", "own folder")]
)
def test_a_folder_that_cannot_be_used(site, tmp_path, into, cause):
    site.put("/", page())
    (tmp_path / "note.txt").write_text("mine")
    with Library(tmp_path / "home") as library, pytest.raises(MinerError, match=cause):
        library.sites.crawl(site.url, tmp_path / into)
