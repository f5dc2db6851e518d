"""Other people's protocols, translated into calls of the same services as the REST API."""
