"""Search. A query goes from `api` through `parser`, `matcher` (with `scorer`) and `rankers` to `hits`."""
