"""The parts of the collector. Collector.java joins them into one script, so no two may define one name."""
