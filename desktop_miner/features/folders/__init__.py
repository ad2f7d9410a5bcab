"""Which folders are indexed, and what is left out of them."""
