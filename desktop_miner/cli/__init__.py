"""The command line: a module a command, each formatting what the library returns."""
