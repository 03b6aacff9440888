"""The `rhograph` command. Each command imports its libraries when it runs, so help is instant."""
