"""From documents to blueprints."""
