"""Commands for those who maintain the course. Each runs as `python -m tools.NAME`."""
