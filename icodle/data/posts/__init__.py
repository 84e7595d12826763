"""What `analyze` and `trends` read: a table's rows, a journal's entries, a conversation's turns."""
