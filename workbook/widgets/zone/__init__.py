"""The widgets of the Zone's page: travel, the battle of Mechatron-7, and the settlement."""
