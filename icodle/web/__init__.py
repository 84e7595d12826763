"""The journal page and the HTTP API: a Django project that keeps nothing."""
