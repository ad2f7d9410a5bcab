"""The commands about one document."""

from desktop_miner.cli.entities import entities
from desktop_miner.cli.keywords import keywords
from desktop_miner.cli.sensitive import sensitive
from desktop_miner.cli.summarize import summarize

COMMANDS = (summarize, keywords, entities, sensitive)
