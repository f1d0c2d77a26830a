"""Files into Markdown. `service` is the way in; the modules that parse run only in a confined process."""
