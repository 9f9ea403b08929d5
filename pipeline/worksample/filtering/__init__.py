"""From certificates and probes to verdicts, by policy."""
