"""Folders of made-up papers, each with words of its own."""

import os
import random

WORDS = {
    "Bank": "account statement balance interest deposit overdraft payee branch savings standing",
    "Recipes": "yeast butter oven sugar knead simmer dough nutmeg skillet onion",
    "Garden": "dahlia compost seedling prune hedge mulch trellis perennial spade lawn",
    "Car": "clutch tyre gearbox mileage garage exhaust brake windscreen coolant bumper",
    "Tax": "deduction revenue allowance assessment refund taxable levy exemption withholding filing",
    "Choir": "soprano hymn rehearsal tenor anthem descant conductor chorale octave madrigal",
}
STRANGER = "The ferry leaves the harbour at dawn; passengers with bicycles board first."


def paper(subject, seed, extra=""):
    return " ".join(random.Random(seed).choices(WORDS[subject].split(), k=40)) + f" ref{seed} {extra}"


def papers(folder, subject, count, extra=""):
    first = sum(folder.encode()) * 100
    return {f"{folder}/{subject.lower()}{number}.txt": paper(subject, first + number, extra) for number in range(count)}


def household():
    return papers("Bank", "Bank", 20) | papers("Recipes", "Recipes", 4) | papers("Garden", "Garden", 8)


def tree(folder):
    """Every entry below a folder, with each file's bytes, time and permissions."""
    return {
        path.relative_to(folder).as_posix(): path.is_file()
        and (path.read_bytes(), os.stat(path).st_mtime_ns, os.stat(path).st_mode)
        for path in folder.rglob("*")
    }


def statement(month):
    return (
        f"Millbrook Savings Bank\n\nStatement date: 16.{month:02}.2024\n\nAccount statement\n"
        f"Brought forward {month * 120}.50\nSalary and direct debits\nTotal {month * 130}.10\n"
    )


def statements():
    return {f"Statements/Statement_2024-{month:02}.txt": statement(month) for month in range(1, 9)}
