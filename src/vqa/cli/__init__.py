"""The command line: arguments in, results out, one file per command."""
