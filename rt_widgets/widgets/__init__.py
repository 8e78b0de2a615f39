"""anywidget classes and their messages. They draw and report; the rules are in `workflow`."""
