"""Items, rubrics, labels and errors. Nothing here reads or writes a file."""
