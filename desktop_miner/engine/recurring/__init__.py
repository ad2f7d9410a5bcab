"""Recurring text: the user's own names and addresses, and the small print of those who write to them."""
