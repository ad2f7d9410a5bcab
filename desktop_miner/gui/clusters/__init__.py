"""The Clusters page, and the topic chips of the Search page."""
