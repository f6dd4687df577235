"""Ask, caption, find and summarize: no files, no devices."""
