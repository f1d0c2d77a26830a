"""PDFs attached to a chat message: private to their uploader, and short-lived."""
