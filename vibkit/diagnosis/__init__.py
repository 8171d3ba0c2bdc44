"""What an engineer runs on a real machine."""
