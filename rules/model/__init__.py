"""What is stored and what is shown: creatures, items, records, the journal, outcomes and pages."""
