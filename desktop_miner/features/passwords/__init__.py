"""Passwords for locked files."""
