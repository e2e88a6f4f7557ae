"""The command line: its shared options, its output and progress, and its process."""
