"""The command line, a module per topic. Each imports what it needs inside its commands, so that help is quick."""
