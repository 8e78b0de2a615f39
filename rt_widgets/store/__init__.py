"""The study folder. Each module owns one kind of file."""
