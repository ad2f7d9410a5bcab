"""Turning search by meaning on and off."""
