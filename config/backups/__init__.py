"""Whole-database backups, made and restored by PostgreSQL's own tools."""
