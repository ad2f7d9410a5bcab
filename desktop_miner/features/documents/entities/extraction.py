"""Runs every entity finder on a text, resolves overlaps and counts repeats."""

from datetime import date
from typing import get_args

from desktop_miner.engine.recurring.known import Recurring
from desktop_miner.engine.text.characters import LINE_HYPHEN
from desktop_miner.engine.text.dates import resolve_dates
from desktop_miner.engine.text.numbers import find_amounts
from desktop_miner.engine.text.sentences import paragraphs
from desktop_miner.features.documents.entities.abbreviations import abbreviations
from desktop_miner.features.documents.entities.addresses import addresses
from desktop_miner.features.documents.entities.companies import companies
from desktop_miner.features.documents.entities.events import event
from desktop_miner.features.documents.entities.mention import Mention
from desktop_miner.features.documents.entities.names import names
from desktop_miner.features.documents.entities.reference_numbers import reference_numbers
from desktop_miner.features.documents.entities.relations import relations
from desktop_miner.features.documents.entities.telephones import telephones
from desktop_miner.features.documents.entities.times import times
from desktop_miner.values.documents import Entity, EntityType, Event, Relation


def extract(
    text: str, language: str, written: date | None = None, title: str = "", recurring: Recurring | None = None
) -> tuple[list[Entity], list[Relation], Event | None]:
    text = text.replace(LINE_HYPHEN, "").replace("\u00ad", "").replace("\r\n", "\n")
    # Where mentions overlap, the finder that is listed first wins.
    by_finder = (
        reference_numbers(text),
        telephones(text),
        addresses(text),
        (Mention(at.start, at.end, "date", value) for at, value in resolve_dates(text, written, language)),
        (Mention(amount.start, amount.end, "amount", str(amount)) for amount in find_amounts(text, language)),
        times(text),
        companies(text),
        names(text, language),
    )
    taken, mentions = bytearray(len(text)), []
    for mention in (mention for found in by_finder for mention in found):
        if taken.find(1, mention.start, mention.end) < 0:
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            mentions.append(mention)
    mentions.sort(key=lambda mention: mention.start)
    entities = _counted(text, mentions)
    for short, long in abbreviations("\n".join(paragraphs(text))).items():
        entities.append(Entity("abbreviation", short, long, max(1, text.count(short))))
    entities.sort(key=lambda entity: (get_args(EntityType).index(entity.type), -entity.count))
    return (
        entities,
        relations(text, mentions),
        event(text, language, mentions, written, title, recurring or Recurring()),
    )


def _counted(text: str, mentions: list[Mention]) -> list[Entity]:
    groups: dict[tuple[EntityType, str], list[Mention]] = {}
    for mention in mentions:
        groups.setdefault((mention.type, mention.value or text[mention.start : mention.end]), []).append(mention)
    return [
        Entity(first.type, " ".join(text[first.start : first.end].split()), first.value, 1 + len(others))
        for first, *others in groups.values()
    ]
