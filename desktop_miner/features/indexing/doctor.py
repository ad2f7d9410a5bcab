"""Checking everything in the home against each other, and against the disk."""

from contextlib import closing

from desktop_miner.engine.indexing.exclusions import Rules
from desktop_miner.engine.indexing.scan import Scanner
from desktop_miner.engine.store import checks
from desktop_miner.engine.store.ocr_results import OcrResults
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.model import Finding
from desktop_miner.reasons import worded


def examine(space: Workspace) -> list[Finding]:
    try:
        rules = Rules(space.settings.load(), str(space.home.path))
    except MinerError as error:
        return [Finding("settings.toml", False, str(error))]
    findings = [Finding("settings.toml", True, "is readable")]
    with closing(OcrResults(space.home)) as results:
        findings += [checks.check_file(one) for one in (space.user.database, results.database) if one.exists()]
    findings += (stores := list(checks.check_index(space.index)))
    if stores[0].ok:
        survey = Scanner(space.index, rules, lambda seen: None).survey(list(rules.roots))
        changed = sum(file.stamp != stamp for file, stamp in survey.differing)
        behind = f"{len(survey.new):,} new, {changed:,} changed and {len(survey.gone):,} gone since the last scan."
        current = not (survey.new or changed or survey.gone)
        findings.append(
            Finding(
                "Files on disk",
                current,
                "agree with the catalog" if current else f"{behind} Run 'desktop-miner index'.",
            )
        )
        findings += [
            Finding(found.path, found.state == "offline", worded(found.reason) or "") for found in survey.obstacles
        ]
    return findings
