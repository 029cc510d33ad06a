"""Outcomes and pages as embeds and pictures. The rules write plain text, and all markup is added here."""
