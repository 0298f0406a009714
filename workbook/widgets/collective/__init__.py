"""The widgets of the Collective's page."""
