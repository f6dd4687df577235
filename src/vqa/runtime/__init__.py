"""What the machine provides: files, progress, downloads, devices and number formats."""
