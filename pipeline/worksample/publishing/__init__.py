"""The dataset, its card, the Hub, the report and other formats."""
