"""Outcomes and pages as Discord embeds. The rules write plain text, and all markup is added here."""
