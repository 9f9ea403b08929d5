"""Files that survive a crash, and files that people edit."""
