"""Reading diaries from files: JSON Lines, Markdown and Day One."""
