"""All the SQL. Each function takes a plain connection, and `Database` runs it on that connection's thread."""
