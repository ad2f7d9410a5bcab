"""Reads a paper's facts from its text (`reading`), and decides them with the library's other papers (`settling`)."""
