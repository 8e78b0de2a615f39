"""Model judges: their prompts, their votes, panels of them, and audits."""
