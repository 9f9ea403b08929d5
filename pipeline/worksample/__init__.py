"""Turn professional reference documents into certified, calibrated tool-use tasks for AI agents."""
