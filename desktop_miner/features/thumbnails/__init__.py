"""Small pictures of photos and of first pages."""
