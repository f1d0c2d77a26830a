"""Files that become documents: converted by a workflow, reviewed if asked, and published."""
